// Between a run and its checkpoints. All calls are collective.
#pragma once

#include "solver/simulation/convergence.h"
#include "solver/simulation/time_averages.h"

bool restart_save(Simulation *simulation, const Convergence *convergence,
                  const TimeAverages *averages, const char *folder, Error *error);

// Replaces the initial state. Returns the `restart` object of run.json, or null on failure.
json_t *restart_load(Simulation *simulation, Convergence *convergence, TimeAverages *averages,
                     const char *path, Error *error);
