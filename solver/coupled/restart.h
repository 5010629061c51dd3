// Checkpoints of the coupled solver. All calls are collective.
#pragma once

#include "solver/coupled/iteration.h"

// Unless the run has converged, the file also holds all that the next steps depend on.
bool restart_save(const Iteration *iteration, const char *directory, Error *error);

// Replaces the initial state of an iteration that has taken no step. Returns the `restart` object
// of run.json, or null on failure.
json_t *restart_load(Iteration *iteration, const char *path, Error *error);
