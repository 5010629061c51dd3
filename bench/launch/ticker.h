// Shows how a launch is getting on. A terminal gets one line that is drawn over, with a clock and
// the solver's latest step. Anything else gets plain lines.
#pragma once

#include "verify/system/process.h"

typedef struct {
    bool echoes;       // all of the solver's output is shown; otherwise a terminal shows the step
    const char *title; // may be null
    char *path;        // of that output, or null; the ticker frees it
    long offset;       // of its first line not yet read
    int capture;       // a file in memory that `path` names, or 0
    double started, next_draw; // wall seconds
    char step[128];
} Ticker;

// Whether standard output is a terminal that can draw over a line.
bool ticker_is_live();

// On a terminal, makes the ticker follow the process. Neither may move until ticker_end.
void ticker_attach(Ticker *ticker, Process *process);

// Reads what is new, and draws the line.
void ticker_update(Ticker *ticker);

// Makes room for ordinary output, until the next update.
void ticker_clear(Ticker *ticker);

void ticker_end(Ticker *ticker);
