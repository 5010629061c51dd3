// Times an outside program by what it writes.
#pragma once

#include <jansson.h>

#include "verify/system/process.h"

typedef struct Watch Watch;

// `outside` has `inputs` (a folder), `output`, `step_line`, `step_seconds` and
// `warmup_steps`; with `has_step_index`, the first group of `step_line` is the step's index from 0,
// where it matches. Copies the inputs to a new folder within `folder`, and has `command` run there,
// watched. null on error.
Watch *watch_start(const char *folder, const json_t *outside, Process *command, Error *error);

// Writes OUTSIDE_RECORD once the program has ended well, or says why there is no time.
bool watch_record(Watch *watch, Error *error);

// Takes null too.
void watch_free(Watch *watch);
