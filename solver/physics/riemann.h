// The choice of Riemann solver. All give the flux per area along the unit `normal`, which points
// from left to right.
#pragma once

#include <stddef.h>

#include "every/fluxes.h" // the build lists the headers of fluxes/
#include "solver/physics/choices.h"

// Thornber and others (2008): the jump in velocity is scaled by the local Mach number, so that
// upwinding does not damp slow flow at the speed of sound.
INLINE void correct_for_low_mach(const Gas *gas, PointState *left, PointState *right) {
    real mach_squared =
        larger(dot(left->velocity, left->velocity, DIMENSION) / left->temperature,
               dot(right->velocity, right->velocity, DIMENSION) / right->temperature) /
        gas->gamma;
    close_velocity_jump(0.5 * (1 - root(smaller(mach_squared, splat(1)))), left, right);
    set_primitives(gas, left->density, left->pressure, left);
    set_primitives(gas, right->density, right->pressure, right);
}

INLINE void riemann_flux(const Gas *gas, const Scheme *scheme, PointState left, PointState right,
                         const real normal[DIMENSION], real flux[VARIABLES]) {
    if (scheme->low_mach)
        correct_for_low_mach(gas, &left, &right);
#define CALL(choice, name, function, ...)                                                          \
    case choice:                                                                                   \
        function(gas, &left, &right, normal, flux);                                                \
        return;
    switch (scheme->riemann) { RIEMANN_SOLVERS(CALL) }
#undef CALL
    unreachable();
}
