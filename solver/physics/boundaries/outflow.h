// Outflows.
#pragma once

#include "solver/physics/boundaries/point.h"

INLINE void extrapolate(BoundaryPoint) {}

// Imposes the pressure where the flow is subsonic, and keeps what the outgoing waves carry. The
// state is reached through a linear wave, so a large change is taken in parts.
INLINE void meet_back_pressure(BoundaryPoint at) {
    PointState *state = at.outer;
    double pressure = at.condition->pressure * at.stream->pressure;
    real sound = sound_speed(at.gas, state);
    real wanted = larger(smaller(splat(pressure), 2 * state->pressure), 0.5 * state->pressure);
    real rise = choose(dot(state->velocity, at.normal, DIMENSION) < sound, wanted - state->pressure,
                       splat(0));
    real slowing = rise * state->inverse_density / sound;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        state->velocity[axis] = fused(-slowing, at.normal[axis], state->velocity[axis]);
    set_primitives(at.gas, state->density + rise / (sound * sound), state->pressure + rise, state);
}
