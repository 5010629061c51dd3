// Explicit Runge-Kutta schemes, written for the change d = u - u0 since the start of the step.
// The weight of u0 is then exactly one, and rounding does not make mass drift.
#pragma once

#include "solver/physics/choices.h"

// With r = dt du/dt at the current state, a stage does
//     d     = keep d + rate r + release carry
//     carry = carry + carry_change d + carry_rate r
// The first stage starts from d = carry = 0.
typedef struct {
    double keep, rate, release, carry_change, carry_rate;
} RungeKuttaStage;

enum { MAX_STAGES = 5 };

typedef struct {
    int stage_count;
    RungeKuttaStage stages[MAX_STAGES];
} RungeKutta;

// Shu and Osher's, Journal of Computational Physics 77, 1988, and Spiteri and Ruuth's SSP-RK(5,4),
// SIAM Journal on Numerical Analysis 40, 2002.
static const RungeKutta RUNGE_KUTTA[] = {
    [METHOD_FORWARD_EULER] = {1, {{.rate = 1}}},
    [METHOD_SSP_RK2] = {2, {{.rate = 1}, {.keep = 0.5, .rate = 0.5}}},
    [METHOD_SSP_RK3] =
        {3, {{.rate = 1}, {.keep = 0.25, .rate = 0.25}, {.keep = 2.0 / 3, .rate = 2.0 / 3}}},
    [METHOD_SSP_RK54] = {5,
                         {
                             {.rate = 0.391752226571890},
                             {.keep = 0.555629506348765,
                              .rate = 0.368410593050371,
                              .carry_change = 0.517231671970585},
                             {.keep = 0.379898148511597,
                              .rate = 0.251891774271694,
                              .carry_change = 0.096059710526147},
                             {.keep = 0.821920045606868,
                              .rate = 0.544974750228521,
                              .carry_rate = 0.063692468666290},
                             {.keep = 0.386708617503269, .rate = 0.226007483236906, .release = 1},
                         }},
};

// The share of the step that has passed when `stage` begins. Only a last stage releases the carry.
static inline double stage_share(const RungeKutta *method, int stage) {
    double share = 0;
    for (int earlier = 0; earlier < stage; earlier++)
        share = method->stages[earlier].keep * share + method->stages[earlier].rate;
    return share;
}
