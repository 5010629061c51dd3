// Primitive and characteristic variables, as linear combinations of changes in the conserved ones
// about one state. Converting averages point by point would be second-order accurate; a linear map
// keeps the order, and still sees no change in velocity or pressure across a contact.
//
// Each has the units of the conserved variable whose place it takes:
//
//     primitive        d rho,            rho du,                            dp / (gamma - 1)
//     characteristic   d rho - dp/c^2,   rho du_n - dp/c,  rho du_t ...,    dp + c rho du_n
#pragma once

#include <stddef.h>

#include "solver/physics/gas.h"

typedef struct {
    bool characteristic;
    real velocity[DIMENSION], kinetic; // the latter is per unit mass
    real axes[DIMENSION][DIMENSION];   // the normal, then the tangents
    real sound, inverse_sound;
    double pressure_per_heat;
} Basis;

// In 3D by the formula of Duff and others (2017), which has no special direction.
INLINE void set_tangents(real axes[DIMENSION][DIMENSION]) {
    const real *normal = axes[0];
#if DIMENSION == 2
    axes[1][0] = -normal[1];
    axes[1][1] = normal[0];
#else
    real sign = choose(normal[2] < 0, splat(-1), splat(1));
    real factor = -1 / (sign + normal[2]);
    real mixed = normal[0] * normal[1] * factor;
    axes[1][0] = fused(sign * factor, normal[0] * normal[0], splat(1));
    axes[1][1] = sign * mixed;
    axes[1][2] = -sign * normal[0];
    axes[2][0] = mixed;
    axes[2][1] = fused(factor, normal[1] * normal[1], sign);
    axes[2][2] = -normal[1];
#endif
}

// Characteristic along a unit `normal`, or primitive if that is null.
INLINE void set_basis(const Gas *gas, const real conserved[VARIABLES], const real *normal,
                      Basis *basis) {
    PointState state;
    set_state(gas, conserved, 1 / conserved[DENSITY], &state);
    basis->characteristic = normal != nullptr;
    basis->kinetic = 0.5 * dot(state.velocity, state.velocity, DIMENSION);
    basis->sound = sound_speed(gas, &state);
    basis->inverse_sound = 1 / basis->sound;
    basis->pressure_per_heat = gas->gamma - 1;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        basis->velocity[axis] = state.velocity[axis];
        basis->axes[0][axis] = normal ? normal[axis] : splat(axis == 0);
    }
    set_tangents(basis->axes);
}

INLINE void to_basis(const Basis *basis, real change[VARIABLES]) {
    real motion[DIMENSION];
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        change[MOMENTUM + axis] = motion[axis] =
            fused(-basis->velocity[axis], change[DENSITY], change[MOMENTUM + axis]);
    change[ENERGY] -=
        fused(basis->kinetic, change[DENSITY], dot(basis->velocity, motion, DIMENSION));
    if (!basis->characteristic)
        return;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        change[MOMENTUM + axis] = dot(basis->axes[axis], motion, DIMENSION);
    real pressure = basis->pressure_per_heat * change[ENERGY];
    real acoustic = pressure * basis->inverse_sound;
    change[ENERGY] = fused(basis->sound, change[MOMENTUM], pressure);
    change[MOMENTUM] -= acoustic;
    change[DENSITY] = fused(-acoustic, basis->inverse_sound, change[DENSITY]);
}

INLINE void from_basis(const Basis *basis, real change[VARIABLES]) {
    if (basis->characteristic) {
        real pressure = 0.5 * fused(-basis->sound, change[MOMENTUM], change[ENERGY]);
        real acoustic = pressure * basis->inverse_sound;
        real along[DIMENSION];
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            along[axis] = axis == 0 ? change[MOMENTUM] + acoustic : change[MOMENTUM + axis];
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++) {
            change[MOMENTUM + axis] = basis->axes[0][axis] * along[0];
            UNROLLED
            for (int i = 1; i < DIMENSION; i++)
                change[MOMENTUM + axis] =
                    fused(basis->axes[i][axis], along[i], change[MOMENTUM + axis]);
        }
        change[DENSITY] = fused(acoustic, basis->inverse_sound, change[DENSITY]);
        change[ENERGY] = pressure * (1 / basis->pressure_per_heat);
    }
    change[ENERGY] +=
        fused(basis->kinetic, change[DENSITY], dot(basis->velocity, change + MOMENTUM, DIMENSION));
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        change[MOMENTUM + axis] =
            fused(basis->velocity[axis], change[DENSITY], change[MOMENTUM + axis]);
}
