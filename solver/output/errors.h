// How far the cell averages are from those of the flow's exact solution. Both calls are collective,
// and give the same bits on any partition.
#pragma once

#include "solver/simulation/simulation.h"

typedef struct {
    struct {
        double l1, l2, linf;       // the first two are means over the volume
    } of[SPACE + 2 + MAX_SCALARS]; // each of Simulation.variables
} ErrorNorms;

ErrorNorms error_norms(Simulation *simulation);

// {"density": {"l1": ..., "l2": ..., "linf": ...}, "momentum_x": ...}
json_t *errors_json(Simulation *simulation);
