// The ideal gas, at one point. This and all other formulas are compiled for one DIMENSION.
#pragma once

#include "solver/base/simd.h"
#include "solver/physics/constants.h"

// The conserved variables, per unit volume.
enum { DENSITY, MOMENTUM, ENERGY = MOMENTUM + DIMENSION, VARIABLES };

typedef struct {
    real density, velocity[DIMENSION], pressure;
    real energy, temperature, inverse_density;
    // Viscous flow only. Row i < DIMENSION is the gradient of velocity[i], the last of temperature.
    real gradient[DIMENSION + 1][DIMENSION];
    real density_slope[DIMENSION]; // in the cell's frame
} PointState;

INLINE void set_state(const Gas *gas, const real conserved[VARIABLES], real inverse_density,
                      PointState *state) {
    state->density = conserved[DENSITY];
    state->energy = conserved[ENERGY];
    state->inverse_density = inverse_density;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        state->velocity[axis] = conserved[MOMENTUM + axis] * inverse_density;
    state->pressure =
        (gas->gamma - 1) * fused(splat(-0.5), dot(conserved + MOMENTUM, state->velocity, DIMENSION),
                                 conserved[ENERGY]);
    state->temperature = state->pressure * inverse_density;
}

INLINE void set_energy(const Gas *gas, PointState *state) {
    state->energy = fused(0.5 * state->density, dot(state->velocity, state->velocity, DIMENSION),
                          state->pressure * (1 / (gas->gamma - 1)));
}

// The velocity must be set already.
INLINE void set_primitives(const Gas *gas, real density, real pressure, PointState *state) {
    state->density = density;
    state->pressure = pressure;
    state->inverse_density = 1 / density;
    state->temperature = pressure * state->inverse_density;
    set_energy(gas, state);
}

// Moves each side's velocity by `share` of the way to the other's.
INLINE void close_velocity_jump(real share, PointState *left, PointState *right) {
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        real jump = right->velocity[axis] - left->velocity[axis];
        left->velocity[axis] = fused(share, jump, left->velocity[axis]);
        right->velocity[axis] = fused(-share, jump, right->velocity[axis]);
    }
}

// The chain rule, from slopes[variable][axis] of the conserved variables, in the same coordinates.
INLINE void set_gradients(const Gas *gas, real slopes[VARIABLES][DIMENSION], PointState *state) {
    real specific_energy = state->energy * state->inverse_density;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        real of_density = state->density_slope[axis] = slopes[DENSITY][axis];
        real of_heat =
            fused(-specific_energy, of_density, slopes[ENERGY][axis]) * state->inverse_density;
        UNROLLED
        for (int i = 0; i < DIMENSION; i++) {
            state->gradient[i][axis] =
                fused(-state->velocity[i], of_density, slopes[MOMENTUM + i][axis]) *
                state->inverse_density;
            of_heat = fused(-state->velocity[i], state->gradient[i][axis], of_heat);
        }
        state->gradient[DIMENSION][axis] = (gas->gamma - 1) * of_heat;
    }
}

INLINE real sound_speed(const Gas *gas, const PointState *state) {
    return root(gas->gamma * state->temperature);
}

INLINE real viscosity(const Gas *gas, real temperature) {
    if (gas->constant_viscosity)
        return splat(gas->viscosity_scale);
    return gas->viscosity_scale * temperature / (temperature + gas->sutherland_temperature) *
           root(temperature);
}

// Density times the internal energy per volume: has the sign of the pressure, and needs no
// division.
INLINE real heat_measure(const real conserved[VARIABLES]) {
    return fused(splat(-0.5), dot(conserved + MOMENTUM, conserved + MOMENTUM, DIMENSION),
                 conserved[DENSITY] * conserved[ENERGY]);
}

// `share` of the square of a variable's scale, which is rho, sqrt(2 rho E) or E. Thresholds that
// are made from it do not depend on units.
INLINE real squared_scale(double share, const real mean[VARIABLES], int variable) {
    real first = variable == ENERGY ? mean[ENERGY] : mean[DENSITY];
    real second = variable == DENSITY ? mean[DENSITY] : mean[ENERGY];
    return (variable == DENSITY || variable == ENERGY ? share : 2 * share) * first * second;
}

// False for infinities and NaN too.
INLINE mask is_physical(const real conserved[VARIABLES]) {
    real heat = heat_measure(conserved);
    return (conserved[DENSITY] > 0) & (heat > 0) & (heat <= __DBL_MAX__);
}
