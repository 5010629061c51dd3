// Checks that the records of a completed run are intact, and that it got what was requested.
#pragma once

#include <jansson.h>

#include "solver/base/error.h"

typedef struct {
    int nodes, ranks, threads; // `ranks` is the total; `threads` is per rank; 0 if unknown
} RequestedResources;

// `run` is the content of run.json. Both fail with STATUS_RUN_FAILED.

bool validate_run_resources(const json_t *run, RequestedResources requested, Error *error);

// history.csv and hashes.csv must be well formed and reach the run's last step. hashes.csv is
// required unless the run's settings or its solver say that none was written.
bool validate_run_tables(const char *directory, const json_t *run, Error *error);
