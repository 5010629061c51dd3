// Inflows and far fields.
#pragma once

#include "solver/physics/boundaries/point.h"

INLINE void set_free_stream(const Gas *gas, const FreeStream *stream, PointState *state) {
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        state->velocity[axis] = splat(stream->velocity[axis]);
    set_primitives(gas, splat(stream->density), splat(stream->pressure), state);
}

// The Riemann solver itself takes each characteristic from the side that it comes from.
INLINE void meet_free_stream(BoundaryPoint at) {
    set_free_stream(at.gas, at.stream, at.outer);
}

INLINE void impose_free_stream(BoundaryPoint at) {
    set_free_stream(at.gas, at.stream, at.inner);
    meet_free_stream(at);
}
