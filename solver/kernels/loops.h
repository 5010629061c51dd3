// Which of an instance's alternative loops a case takes. A specialised build compiles only those.
#pragma once

#include "solver/base/error.h"
#include "solver/layout/sizes.h"
#include "solver/physics/choices.h"

// The usual schemes have kernels of their own, with everything inline. Above this degree those
// would take long to compile and gain little.
#define HIGHEST_USUAL_DEGREE 4

// Bits, which the preprocessor tests. The general flux has none: every case may repeat a step.
#define LOOP_QUADRATIC_FIT 1U
#define LOOP_LINEAR_FIT 2U
#define LOOP_GENERAL_FIT 4U
#define LOOP_VISCOUS_FLUX 8U
#define LOOP_INVISCID_FLUX 16U

#ifndef LOCKSTEP_LOOPS
#define LOCKSTEP_LOOPS (~0U)
#endif
#define COMPILES(loop) ((LOCKSTEP_LOOPS) & (loop))

static inline unsigned fit_loop(const Scheme *scheme, Sizes sizes) {
    int degree = scheme->order - 1;
    if (degree > HIGHEST_USUAL_DEGREE || sizes.scalars > 0)
        return LOOP_GENERAL_FIT;
    if (!scheme_blends(scheme))
        return LOOP_QUADRATIC_FIT;
    int sector_degree = scheme_sector_degree(scheme);
    if (scheme->variables != VARIABLES_CONSERVED || sector_degree > 2)
        return LOOP_GENERAL_FIT;
    return sector_degree == 1 && degree > 1 ? LOOP_LINEAR_FIT : LOOP_QUADRATIC_FIT;
}

// Between two cells; 0 for the general flux.
static inline unsigned flux_loop(const Scheme *scheme, Sizes sizes, bool viscous) {
    bool usual = scheme->order - 1 <= HIGHEST_USUAL_DEGREE && sizes.scalars == 0 &&
                 scheme->riemann == RIEMANN_HLLC && !scheme->low_mach && sizes.flow_sheets == 1 &&
                 !sizes.gradients;
    return !usual ? 0 : viscous ? LOOP_VISCOUS_FLUX : LOOP_INVISCID_FLUX;
}

static inline unsigned loops_needed(const Scheme *scheme, Sizes sizes, bool viscous) {
    return fit_loop(scheme, sizes) | flux_loop(scheme, sizes, viscous);
}

// Fails, with STATUS_NOT_RUN, if this build lacks something that the case needs.
bool build_serves(const Scheme *scheme, Sizes sizes, bool viscous, Error *error);
