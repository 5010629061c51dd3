// The Courant numbers that `time.cfl = auto` gives each cell.
#pragma once

#include "solver/mesh/shape.h"
#include "solver/physics/choices.h"

// Each holds where that alone sets the step.
typedef struct {
    double sound, flow, diffusion;
} CourantNumbers;

// `aspect` is the cell's longest extent over its shortest.
CourantNumbers stable_courant_numbers(const Scheme *scheme, TimeMethod method, Shape shape,
                                      double aspect);
