// What the Riemann solvers share.
#pragma once

#include "solver/physics/gas.h"

// Along the normal: each side's velocity, and the fastest waves to the left and to the right.
typedef struct {
    real left_speed, right_speed, left_wave, right_wave;
} WaveSpeeds;

INLINE WaveSpeeds wave_speeds(const Gas *gas, const PointState *left, const PointState *right,
                              const real normal[DIMENSION]) {
    real left_speed = dot(left->velocity, normal, DIMENSION);
    real right_speed = dot(right->velocity, normal, DIMENSION);
    real left_sound = sound_speed(gas, left);
    real right_sound = sound_speed(gas, right);
    return (WaveSpeeds){left_speed, right_speed,
                        smaller(left_speed - left_sound, right_speed - right_sound),
                        larger(left_speed + left_sound, right_speed + right_sound)};
}

// Adds the state times `of_state`, and its flux times `of_flux`.
INLINE void add_side(const PointState *state, const real normal[DIMENSION], real speed,
                     real of_state, real of_flux, real flux[VARIABLES]) {
    real carried = fused(of_flux, speed, of_state);
    real mass = carried * state->density;
    real force = of_flux * state->pressure;
    flux[DENSITY] += mass;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        flux[MOMENTUM + axis] += fused(mass, state->velocity[axis], force * normal[axis]);
    flux[ENERGY] += fused(carried, state->energy, force * speed);
}
