// Reads the solver's CSV files a line at a time. Their fields hold no commas and no quotes.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "verify/system/words.h"

typedef struct {
    FILE *file;
    Words columns;
    Words fields;  // of the current line; none after the last
    int64_t label; // the first of them: a step, or the row's number
} Lines;

// Stands on the first line of values. `format` is the line before the header, or null if there is
// none. False if there is no such line in that format. Call lines_close either way.
bool lines_open(Lines *lines, const char *folder, const char *name, const char *format);
// A line that was cut short ends the file.
bool lines_next(Lines *lines);
// Moves on whichever is behind, until both have one label. False if one ends first.
bool lines_align(Lines pair[2]);
// The current line's value in that column, or "".
const char *lines_field(const Lines *lines, const char *column);
void lines_close(Lines *lines);
