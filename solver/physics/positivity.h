// Keeps density and pressure positive by scaling a polynomial towards its mean (Zhang and Shu,
// 2010). The floor is a share of the mean's own values, so it does not depend on units, and it also
// bounds the wave speeds at a face.
#pragma once

#include "solver/physics/gas.h"

#define POSITIVITY_FLOOR 0.1

INLINE real internal_energy(const real conserved[VARIABLES]) {
    return heat_measure(conserved) / conserved[DENSITY];
}

// Whether every state within `reach` of the mean, variable by variable, is above the floor.
INLINE mask surely_positive(const real mean[VARIABLES], const real reach[VARIABLES]) {
    real worst[VARIABLES];
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        worst[variable] = variable == DENSITY || variable == ENERGY
                              ? mean[variable] - reach[variable]
                              : magnitude(mean[variable]) + reach[variable];
    return (worst[DENSITY] >= POSITIVITY_FLOOR * mean[DENSITY]) &
           (heat_measure(worst) * mean[DENSITY] >=
            POSITIVITY_FLOOR * heat_measure(mean) * worst[DENSITY]);
}

// The share of the way from `mean` to `value` that stays above the floor.
INLINE real share_above_floor(real mean, real value) {
    real floor = POSITIVITY_FLOOR * mean;
    return choose(value < floor, (mean - floor) / (mean - value), splat(1));
}

// The same for a state. Internal energy is concave, so the linear estimate is on the safe side.
INLINE real positive_share(const real mean[VARIABLES], const real state[VARIABLES]) {
    real for_density = share_above_floor(mean[DENSITY], state[DENSITY]);
    real scaled[VARIABLES];
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        scaled[variable] = fused(for_density, state[variable] - mean[variable], mean[variable]);
    return for_density * share_above_floor(internal_energy(mean), internal_energy(scaled));
}
