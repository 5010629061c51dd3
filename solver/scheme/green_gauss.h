// Green-Gauss gradients, as weights on the differences between a cell and its face neighbours.
#pragma once

#include "solver/scheme/geometry.h"

// weights[side] for an owned cell; zero for a side on the boundary.
void green_gauss_weights(const Domain *domain, const Geometry *geometry, local_index cell,
                         Vector3 weights[MAX_SIDES]);
