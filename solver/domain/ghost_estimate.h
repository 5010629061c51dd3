// How many ghosts a part will have, before there is a partition.
#pragma once

#include <math.h>

// A part of `own` cells, out of `total`, is taken for a cube wrapped in layers of cells.
static inline double ghosts_around(double own, double total, int dimension, int layers) {
    double side = pow(own, 1.0 / dimension) + 2 * layers;
    return fmin(pow(side, dimension), total) - own;
}
