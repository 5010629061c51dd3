// The progress line. Lines come ever more rarely, so that a long run leaves a short log.
// On a terminal, `lockstep` draws each line that starts with "step " over the last.
#pragma once

#include "solver/driver/history.h"

typedef struct {
    double started, next_line; // wall seconds
    int64_t first_step;
} Progress;

// Only rank 0 prints.
Progress progress_start(const Simulation *simulation);
void progress_update(Progress *progress, const Simulation *simulation,
                     const Convergence *convergence);
