// Roe (1981), with an entropy fix.
#pragma once

#include "solver/physics/fluxes/waves.h"

// Roe's acoustic waves are never slower than half this share of the speed of sound (Harten, 1983).
#define ENTROPY_FIX 0.25

// The width grows with the expansion across the face (Harten and Hyman, 1983).
INLINE real fixed_wave_speed(real speed, real width) {
    return choose(magnitude(speed) < width, 0.5 * (speed * speed / width + width),
                  magnitude(speed));
}

INLINE void roe_flux(const Gas *gas, const PointState *left, const PointState *right,
                     const real normal[DIMENSION], real flux[VARIABLES]) {
    real ratio = root(right->density * left->inverse_density);
    real density = ratio * left->density;
    real of_left = 1 / (1 + ratio);
    real of_right = ratio * of_left;
    real velocity[DIMENSION];
    real slip[DIMENSION];
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++) {
        velocity[axis] = fused(of_left, left->velocity[axis], of_right * right->velocity[axis]);
        slip[axis] = right->velocity[axis] - left->velocity[axis];
    }
    // As a sum of positive terms, so that it survives a high Mach number.
    real sound_squared =
        fused(0.5 * (gas->gamma - 1) * of_left * of_right, dot(slip, slip, DIMENSION),
              gas->gamma * fused(of_left, left->temperature, of_right * right->temperature));
    real sound = root(sound_squared);
    real speed = dot(velocity, normal, DIMENSION);
    real expansion = dot(slip, normal, DIMENSION);
    real kinetic = 0.5 * dot(velocity, velocity, DIMENSION);

    // Half of each wave's strength times its speed.
    real width = larger(ENTROPY_FIX * sound, expansion);
    real compression = (right->pressure - left->pressure) / sound_squared;
    real push = density * expansion / sound;
    real backward = 0.25 * fixed_wave_speed(speed - sound, width) * (compression - push);
    real forward = 0.25 * fixed_wave_speed(speed + sound, width) * (compression + push);
    real entropy = 0.5 * magnitude(speed) * (right->density - left->density - compression);
    real shear = 0.5 * magnitude(speed) * density;

    real mass = backward + forward + entropy;
    real along = fused(forward - backward, sound, -shear * expansion);
    flux[DENSITY] = -mass;
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        flux[MOMENTUM + axis] =
            -fused(mass, velocity[axis], fused(along, normal[axis], shear * slip[axis]));
    real heat = (backward + forward) * sound_squared * (1 / (gas->gamma - 1));
    flux[ENERGY] = -fused(mass, kinetic,
                          fused(along, speed, fused(shear, dot(velocity, slip, DIMENSION), heat)));
    add_side(left, normal, dot(left->velocity, normal, DIMENSION), splat(0), splat(0.5), flux);
    add_side(right, normal, dot(right->velocity, normal, DIMENSION), splat(0), splat(0.5), flux);
}
