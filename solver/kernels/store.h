// Everything that kernels read and write. It lives where they run, and so does all it points to.
#pragma once

#include "solver/execution/reduction.h"
#include "solver/layout/layout.h"
#include "solver/physics/choices.h"
#include "solver/physics/constants.h"
#include "solver/scheme/runge_kutta.h"

// Per cell, integrals over its volume. The history divides their sums by the first.
typedef enum {
    INTEGRAL_VOLUME,
    INTEGRAL_KINETIC_ENERGY,
    INTEGRAL_SOLENOIDAL_DISSIPATION,
    INTEGRAL_DILATATIONAL_DISSIPATION,
    INTEGRAL_MASS,
    INTEGRAL_ENERGY,
    INTEGRAL_SQUARED_RESIDUAL, // (d density / dt)^2
    INTEGRAL_SQUARED_MOMENTUM_RESIDUAL,
    INTEGRAL_SQUARED_ENERGY_RESIDUAL,
    // (density / local time step)^2: the magnitude of the terms that cancel in the residual.
    INTEGRAL_SQUARED_MASS_SCALE,
    INTEGRAL_SQUARED_ENERGY_SCALE,
    INTEGRALS
} Integral;

// These follow in Store.integrals, as [SCALAR_INTEGRALS][scalars][cell_count].
typedef enum {
    SCALAR_MASS,
    SCALAR_SQUARED_RESIDUAL,
    SCALAR_SQUARED_SCALE,
    SCALAR_INTEGRALS
} ScalarIntegral;

static inline int get_scalar_integral_row(Sizes sizes, ScalarIntegral integral, int scalar) {
    return INTEGRALS + (int)integral * sizes.scalars + scalar;
}

static inline int count_integral_rows(Sizes sizes) {
    return INTEGRALS + SCALAR_INTEGRALS * sizes.scalars;
}

typedef struct {
    int32_t limited;      // stages in which the positivity limiter acted
    int32_t failed_stage; // first stage of the step, from 1, that left no physical state; or 0
} CellEvents;

typedef struct Store Store;

struct Store {
    const Store *on_device; // kernels are started with the host's copy, and work with this one
    Layout layout;
    Sizes sizes;
    Scheme scheme;
    Gas gas;
    FreeStream free_stream;
    MovingShock shock;
    BoundaryCondition *conditions; // [boundaries]
    RungeKutta method;
    Stepping stepping;
    StepRule step_rule;
    FaceRule face_rules[FACE_SHAPES];
    local_index cell_count; // owned
    double *integrals;      // [count_integral_rows][cell_count]
    CellEvents *events;     // [cell_count]
    int32_t *any_failed;    // [1]
    Reduction *reduction;   // in host memory, for the code that launches
    bool is_fused;          // gpu.fused
    double *point_fluxes;   // [teams of a batch][TEAM_THREADS][flux_width]; unfused, on a device
    double smoothness[MAX_TERMS][MAX_TERMS];
    int8_t correlated[MAX_TERMS][MAX_TERMS]; // earlier terms with an entry in that row, then 0
};

// A point's flux is the flow's and, after it, that of one sheet of scalars.
static inline int flux_width(Sizes sizes) {
    return sizes.variables * (sizes.scalars > 0 ? 2 : 1);
}

// The iterations of a flux loop over `face_count` faces: teams on a device, and vectors on the
// host.
static inline uint32_t count_face_chunks(local_index face_count, const FaceRule *rule) {
    if (face_count == 0)
        return 0;
    int chunk_faces = ON_DEVICE ? TEAM_THREADS / rule->count : LANES;
    return (uint32_t)((face_count + chunk_faces - 1) / chunk_faces);
}

// The cascade's levels. The first is the scheme as it is.
enum { LEVEL_LIMITED = 1, LEVEL_FIRST_ORDER };
