// Nonlinear weights for one variable: CWENOZ (Cravero, Semplice and Visconti, 2019), CWENO and
// WENO.
//
// With S sectors, linear weights l0 and l = (1 - l0) / S, indicators I, and tau the mean of
// |I_opt - I_s|, CWENOZ's weights are l_k (1 + (tau / (eps + I_k))^4). Write
// t = tau / (eps + I_opt) and r_s = (eps + I_opt) / (eps + I_s). The blend is then
//
//     a p_opt + b l sum (r_s^4 - c) p_s
//     ---------------------------------      a = 1 + t^4,  b = t^4,  c = 1
//        a + b l sum (r_s^4 - c)
//
// so each sector can be added to the sums and forgotten before tau is known. The other two have
// weights l_k / (eps + I_k)^4. For CWENO that gives a = b = c = 1; WENO blends p_opt itself, not
// what the sectors leave of it, so a = l0, b = 1 and c = 0.
#pragma once

#include "solver/physics/choices.h"
#include "solver/physics/gas.h"

#define BLEND_EPSILON 1e-12 // of the variable's squared scale

typedef struct {
    real epsilon, central_indicator;
    real indicator_gaps, sector_weights; // sums of |I_opt - I_s| and of r_s^4 - c
} Blend;

INLINE real fourth_power(real x) {
    return (x * x) * (x * x);
}

// Returns the factor with which the sector's polynomial joins the sum of the sectors.
INLINE real blend_add_sector(const Scheme *scheme, Blend *blend, real indicator, mask present) {
    real ratio = (blend->epsilon + blend->central_indicator) / (blend->epsilon + indicator);
    double offset = scheme->reconstruction == RECONSTRUCTION_WENO ? 0 : 1;
    real weight = choose(present, fourth_power(ratio) - offset, splat(0));
    blend->sector_weights += weight;
    blend->indicator_gaps +=
        choose(present, magnitude(blend->central_indicator - indicator), splat(0));
    return weight;
}

// The factors of p_opt and of the sum of the sectors. `per_sector` is 1 / S.
INLINE void blend_finish(const Scheme *scheme, const Blend *blend, real per_sector, mask centred,
                         real *central, real *sectors) {
    real linear = choose(centred, splat(scheme->centred_weight), splat(scheme->central_weight));
    real of_central = scheme->reconstruction == RECONSTRUCTION_WENO ? linear : splat(1);
    real of_sectors = (1 - linear) * per_sector;
    if (scheme->reconstruction == RECONSTRUCTION_CWENOZ) {
        real roughness = fourth_power(blend->indicator_gaps * per_sector /
                                      (blend->epsilon + blend->central_indicator));
        of_central += roughness;
        of_sectors *= roughness;
    }
    real scale = 1 / fused(of_sectors, blend->sector_weights, of_central);
    *central = of_central * scale;
    *sectors = of_sectors * scale;
}
