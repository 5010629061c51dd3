// The exact state on either side of a plane shock.
#pragma once

#include "solver/physics/boundaries/point.h"

INLINE void set_moving_shock(const Gas *gas, const MovingShock *shock,
                             const real position[DIMENSION], double time, PointState *state) {
    real distance = splat(-shock->start - shock->speed * time);
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        distance = fused(splat(shock->normal[axis]), position[axis], distance);
    mask ahead = distance > 0;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        state->velocity[axis] =
            choose(ahead, splat(shock->ahead.velocity[axis]), splat(shock->behind.velocity[axis]));
    set_primitives(gas, choose(ahead, splat(shock->ahead.density), splat(shock->behind.density)),
                   choose(ahead, splat(shock->ahead.pressure), splat(shock->behind.pressure)),
                   state);
}
