// The HLLC Riemann solver (Toro, Spruce and Speares, 1994), with Davis's wave speeds.
#pragma once

#include "solver/physics/fluxes/waves.h"

INLINE void hllc_flux(const Gas *gas, const PointState *left, const PointState *right,
                      const real normal[DIMENSION], real flux[VARIABLES]) {
    WaveSpeeds speeds = wave_speeds(gas, left, right, normal);
    real left_speed = speeds.left_speed;
    real right_speed = speeds.right_speed;
    real left_wave = speeds.left_wave;
    real right_wave = speeds.right_wave;
    // Mass that each wave sweeps up, per area and time.
    real left_swept = left->density * (left_wave - left_speed);
    real right_swept = right->density * (right_wave - right_speed);
    real contact = (fused(left_swept, left_speed, -left->pressure) -
                    fused(right_swept, right_speed, -right->pressure)) /
                   (left_swept - right_swept);

    // The flux is the upwind side's own, plus the jump across its wave if that has passed the face.
    mask from_left = contact >= 0;
    real wave = choose(from_left, left_wave, right_wave);
    real passed = choose(from_left, smaller(left_wave, splat(0)), larger(right_wave, splat(0)));
    real speed = choose(from_left, left_speed, right_speed);
    real swept = choose(from_left, left_swept, right_swept);
    real pressure = choose(from_left, left->pressure, right->pressure);
    real jump = passed * (contact - speed) / (wave - contact);
    real carried = speed + jump;

    flux[DENSITY] = choose(from_left, left->density, right->density) * carried;
    real force = fused(jump, swept, pressure);
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        flux[MOMENTUM + axis] =
            fused(flux[DENSITY], choose(from_left, left->velocity[axis], right->velocity[axis]),
                  force * normal[axis]);
    flux[ENERGY] = fused(choose(from_left, left->energy, right->energy) + pressure, carried,
                         jump * swept * contact);
}
