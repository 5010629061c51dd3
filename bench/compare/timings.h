// One side of a comparison: completed launches, grouped by what they ran.
#pragma once

#include "verify/results.h"

#define THIS_BUILD "this"

typedef struct {
    char *problem, *label; // the label leaves out the build
    char *build;
    json_t *runs;      // the run.json of each launch that completed
    Words directories; // of those launches
    size_t lost;       // launches that did not
    Status status;     // and the cause, of the first of those
    char *cause;
    bool oversubscribed;
} Configuration;

typedef struct {
    Configuration *items;
    size_t count, capacity;
    Words builds; // in the order of the study
} Timings;

// `path` is a study's folder, a run's folder or run.json, or a folder of runs' folders. Call
// timings_free either way.
bool timings_read(const char *path, Timings *timings, Error *error);
void timings_free(Timings *timings);
