// MUSCL's limiters: the share of a polynomial's departure from its mean that may stay.
#pragma once

#include "solver/physics/choices.h"
#include "solver/physics/gas.h"

// The polynomial rises by `rise` at some face point, and the bound lies `room` above the mean;
// neither is negative. Venkatakrishnan's function (1995) is smooth, and lets through what is small
// beside the root of `threshold`. The others are Barth and Jespersen's (1989).
INLINE real slope_share(Limiter limiter, real rise, real room, real threshold) {
    if (limiter != LIMITER_VENKATAKRISHNAN)
        return choose(rise > room, room / rise, splat(1));
    real shared = fused(room, room + rise, threshold);
    real allowed = fused(room, rise, shared);
    real wanted = fused(rise + rise, rise, shared);
    return choose(wanted > allowed, allowed / wanted, splat(1));
}
