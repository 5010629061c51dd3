// What a boundary condition is given at a point of a face.
#pragma once

#include "solver/physics/choices.h"
#include "solver/physics/gas.h"

typedef struct {
    const Gas *gas;
    const FreeStream *stream;
    const BoundaryCondition *condition;
    const real *normal; // [DIMENSION] of unit length, out of the fluid
    bool viscous;       // so the states have gradients
    // The two states that the Riemann solver will see. `outer` comes in as a copy of `inner`.
    PointState *inner, *outer;
} BoundaryPoint;
