// Walls and planes of symmetry.
#pragma once

#include "solver/physics/boundaries/point.h"

INLINE void reflect(const real normal[DIMENSION], real vector[DIMENSION]) {
    real twice = -2 * dot(vector, normal, DIMENSION);
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        vector[axis] = fused(twice, normal[axis], vector[axis]);
}

// The mirror image, so no mass, shear or heat crosses.
INLINE void mirror_state(const real normal[DIMENSION], bool viscous, PointState *state) {
    reflect(normal, state->velocity);
    if (!viscous)
        return;
    UNROLLED
    for (int i = 0; i <= DIMENSION; i++)
        reflect(normal, state->gradient[i]);
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        real along[DIMENSION];
        UNROLLED
        for (int i = 0; i < DIMENSION; i++)
            along[i] = state->gradient[i][axis];
        reflect(normal, along);
        UNROLLED
        for (int i = 0; i < DIMENSION; i++)
            state->gradient[i][axis] = along[i];
    }
}

INLINE void meet_mirror_image(BoundaryPoint at) {
    mirror_state(at.normal, at.viscous, at.outer);
}

// Turns the mirror image into the outer state of a no-slip wall's viscous flux: the mean of the two
// sides is then the wall's own velocity and temperature. A wall moves only within its plane.
INLINE void set_no_slip(const FreeStream *stream, const BoundaryCondition *wall,
                        const real normal[DIMENSION], const PointState *inner, PointState *outer) {
    real velocity[DIMENSION];
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        outer->velocity[axis] = velocity[axis] = splat(wall->velocity[axis] * stream->speed);
    reflect(normal, velocity);
    bool isothermal = wall->temperature > 0;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        outer->velocity[axis] += velocity[axis] - inner->velocity[axis];
        UNROLLED
        for (int i = 0; i <= DIMENSION; i++)
            if (i < DIMENSION || isothermal)
                outer->gradient[i][axis] = inner->gradient[i][axis];
    }
    if (isothermal)
        outer->temperature =
            2 * wall->temperature * stream->pressure / stream->density - inner->temperature;
}
