// Viscous stress and heat flux, with Stokes's hypothesis.
#pragma once

#include "solver/physics/gas.h"

// The face gradient is the mean of both sides' plus this many times the jump over the distance
// between the centroids (Nishikawa's alpha-damping). Without it the shortest waves are not damped.
#define JUMP_PENALTY (4.0 / 3)

INLINE real viscosity_between(const Gas *gas, const PointState *left, const PointState *right) {
    return viscosity(gas, 0.5 * (left->temperature + right->temperature));
}

// Adds to the flux per area along the unit `normal`. `penalty` is JUMP_PENALTY over the distance.
INLINE void add_viscous_flux(const Gas *gas, const PointState *left, const PointState *right,
                             const real normal[DIMENSION], real penalty, real face_viscosity,
                             real flux[VARIABLES]) {
    // Twice the face gradient: the half is taken once, in the viscosity.
    real gradient[DIMENSION + 1][DIMENSION];
    UNROLLED
    for (int i = 0; i <= DIMENSION; i++) {
        real jump = i < DIMENSION ? right->velocity[i] - left->velocity[i]
                                  : right->temperature - left->temperature;
        real damping = (penalty + penalty) * jump;
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            gradient[i][axis] =
                fused(damping, normal[axis], left->gradient[i][axis] + right->gradient[i][axis]);
    }
    real bulk = gradient[0][0];
    UNROLLED
    for (int axis = 1; axis < DIMENSION; axis++)
        bulk += gradient[axis][axis];
    bulk *= -2.0 / 3;

    real factor = -0.5 * face_viscosity;
    real work = splat(0);
    UNROLLED
    for (int i = 0; i < DIMENSION; i++) {
        real traction = bulk * normal[i];
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            traction = fused(gradient[i][axis] + gradient[axis][i], normal[axis], traction);
        flux[MOMENTUM + i] = fused(factor, traction, flux[MOMENTUM + i]);
        work = fused(traction, left->velocity[i] + right->velocity[i], work);
    }
    real heat = gas->conduction * dot(gradient[DIMENSION], normal, DIMENSION);
    flux[ENERGY] = fused(factor, fused(splat(0.5), work, heat), flux[ENERGY]);
}

// Viscosity times the squared vorticity, and times 4/3 of the squared divergence.
INLINE void dissipation_rates(const Gas *gas, const PointState *state, real *solenoidal,
                              real *dilatational) {
    real enstrophy = splat(0);
    real divergence = splat(0);
    UNROLLED
    for (int i = 0; i < DIMENSION; i++) {
        divergence += state->gradient[i][i];
        UNROLLED
        for (int j = 0; j < i; j++) {
            real spin = state->gradient[i][j] - state->gradient[j][i];
            enstrophy = fused(spin, spin, enstrophy);
        }
    }
    real mu = viscosity(gas, state->temperature);
    *solenoidal = mu * enstrophy;
    *dilatational = 4.0 / 3 * mu * (divergence * divergence);
}
