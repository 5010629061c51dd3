// Less upwinding in vortices. A Riemann solver damps every jump at the speed of its wave, and in
// under-resolved turbulence that takes more from the smallest eddies than viscosity does.
#pragma once

#include "solver/physics/gas.h"

// Vorticity counts this many times against compression, both squared (after Ducros and others,
// 1999). In a shock the second is far larger.
#define VORTICITY_WEIGHT 16.0
// Of the jump in pressure over the sum. From here on, a ratio of 2, the upwinding is full.
#define STRONG_JUMP (1.0 / 3)

// 1 in a vortex, and 0 in a shock or without vorticity.
INLINE real vortical_share(const PointState *left, const PointState *right) {
    real divergence = left->gradient[0][0] + right->gradient[0][0];
    real enstrophy = splat(0);
    UNROLLED
    for (int i = 1; i < DIMENSION; i++) {
        divergence += left->gradient[i][i] + right->gradient[i][i];
        UNROLLED
        for (int j = 0; j < i; j++) {
            real spin = (left->gradient[i][j] + right->gradient[i][j]) -
                        (left->gradient[j][i] + right->gradient[j][i]);
            enstrophy = fused(spin, spin, enstrophy);
        }
    }
    real compression = smaller(divergence, splat(0));
    enstrophy *= VORTICITY_WEIGHT;
    return enstrophy / fused(compression, compression, enstrophy + __DBL_MIN__);
}

// Takes up to `relief` of the jumps in velocity and pressure away. Density follows pressure along
// an isentrope, so a contact is upwinded as before. Temperature and inverse density stay as they
// are: the Riemann solvers take only wave speeds and weights from them.
INLINE void relieve_upwinding(const Gas *gas, real relief, PointState *left, PointState *right) {
    real rise = right->pressure - left->pressure;
    real strength = rise / (left->pressure + right->pressure);
    real weakness =
        larger(fused(strength * (-1 / (STRONG_JUMP * STRONG_JUMP)), strength, splat(1)), splat(0));
    real closing = 0.5 * relief * weakness * vortical_share(left, right);
    real swelling = closing * (strength * (2 / gas->gamma));
    left->density = fused(swelling, left->density, left->density);
    right->density = fused(-swelling, right->density, right->density);
    left->pressure = fused(closing, rise, left->pressure);
    right->pressure = fused(-closing, rise, right->pressure);
    close_velocity_jump(closing, left, right);
    set_energy(gas, left);
    set_energy(gas, right);
}
