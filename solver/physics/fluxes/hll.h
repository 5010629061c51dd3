// Harten, Lax and van Leer (1983). Rusanov's flux is the case of two equally fast waves.
#pragma once

#include "solver/physics/fluxes/waves.h"

INLINE void two_wave_flux(const Gas *gas, const PointState *left, const PointState *right,
                          const real normal[DIMENSION], bool rusanov, real flux[VARIABLES]) {
    WaveSpeeds speeds = wave_speeds(gas, left, right, normal);
    real leftward = larger(-speeds.left_wave, splat(0));
    real rightward = larger(speeds.right_wave, splat(0));
    if (rusanov)
        leftward = rightward = larger(leftward, rightward);
    real per_width = 1 / (leftward + rightward);
    real damping = leftward * rightward * per_width;
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        flux[variable] = splat(0);
    add_side(left, normal, speeds.left_speed, damping, rightward * per_width, flux);
    add_side(right, normal, speeds.right_speed, -damping, leftward * per_width, flux);
}

INLINE void hll_flux(const Gas *gas, const PointState *left, const PointState *right,
                     const real normal[DIMENSION], real flux[VARIABLES]) {
    two_wave_flux(gas, left, right, normal, false, flux);
}

INLINE void rusanov_flux(const Gas *gas, const PointState *left, const PointState *right,
                         const real normal[DIMENSION], real flux[VARIABLES]) {
    two_wave_flux(gas, left, right, normal, true, flux);
}
