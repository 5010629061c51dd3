// Knows a study again, so that the same command goes on where it stopped.
#pragma once

#include "bench/sweep/sweep.h"

// The newest folder under runs/ in which this study is unfinished, or null. Release with free().
char *resume_find(const Sweep *sweep);

// Gives each launch its folder: the one that it has in the stored study, unless `afresh`, or else
// a new one. A study may have grown since. Fails if it has lost or changed a point that has run.
bool resume_name_launches(const Sweep *sweep, bool afresh, Error *error);

// Marks the study as unfinished, or takes the mark away if another try could change nothing. It
// stays if the command was `stopped`.
bool resume_mark_start(const Sweep *sweep, Error *error);
void resume_mark_end(const Sweep *sweep, bool stopped);
