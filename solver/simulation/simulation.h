// A case, set up in this variant's storage and ready to march. All calls are collective, and all
// ranks agree on any error.
#pragma once

#include "solver/case/case.h"
#include "solver/files/ordering.h"
#include "solver/instruments/instruments.h"
#include "solver/instruments/workload.h"
#include "solver/kernels/wall_terms.h"
#include "solver/layout/blocks.h"
#include "solver/simulation/chores.h"
#include "solver/simulation/transfer.h"

// What leaves an owned cell through a boundary side. On a wall, the momentum is the force on it.
typedef struct {
    local_index cell;
    int side;
    double mass, energy;
    Vector3 momentum;
} BoundaryFlux;

// Places within a step.
typedef enum {
    AFTER_RECONSTRUCTION, // and the halo of averages before it
    AFTER_FLUXES,         // and the halo of polynomials
    AFTER_CASCADE_CHECK,
    AFTER_DEMOTION, // and the halo of levels
    AFTER_UPDATE,
    AFTER_RESTORE,
    AFTER_TIME_STEP,
    TRACE_POINTS
} TracePoint;

typedef struct Tracer Tracer;

typedef struct Simulation {
    MPI_Comm comm;
    const Case *settings;
    Timer timer;
    Chores chores;
    Instruments instruments;
    Tracer *tracer;                                    // see solver/trace/trace.h; may be null
    void (*on_point)(struct Simulation *, TracePoint); // may be null
    Workload workload;
    Discretisation discretisation;
    FlowSettings flow;             // the case's, with `up` decided
    BoundaryCondition *conditions; // [boundaries of the mesh]
    int dimension,
        variables; // density, momentum along each axis, energy, then rho Y of each scalar

    Store *store; // the host's copy; its pointers lead to device memory
    const Kernels *kernels;
    Range blocks[CELL_KINDS], all_blocks;
    size_t operator_bytes;
    Mirror events, any_failed;
    Mirror sums;         // PartialSums
    Mirror events_aside; // while kernels run only for output
    Exchange averages, polynomials, levels;
    Exchange gradients; // only with Sizes.gradients
    Sizes sizes;
    Transfer boundary_records; // the fluxes through the boundary faces
    Transfer state;            // the owned cells' averages
    Ordering cell_order;       // of the owned cells, as files hold them

    WallTerms walls; // left with Store.integrals, for the same state
    size_t boundary_face_count;
    BoundaryFlux *boundary_fluxes; // as last fetched

    int64_t steps;
    double time;
    double stable_step; // at a CFL number of 1
    // In this run: steps that failed at first, and times that a stage's fluxes were found again.
    int64_t repeated_steps, cascade_passes;

    // If set, the next step calls this once it has the polynomials of the state that it starts
    // from.
    struct {
        void (*call)(void *context);
        void *context;
    } on_polynomials;
} Simulation;

// null on failure. `settings` must outlive the result.
Simulation *simulation_create(MPI_Comm comm, const Case *settings, Error *error);
void simulation_free(Simulation *simulation);

// [owned cells][variables] on the host, good until the next call.
double *simulation_fetch_state(Simulation *simulation);
// Starts from the averages in simulation->state.values.host instead.
bool simulation_restart(Simulation *simulation, Error *error);

// With `time.cfl = auto`, each cell's own number is part of stable_step.
static inline double simulation_cfl(const Simulation *simulation) {
    return simulation->settings->time.cfl > 0 ? simulation->settings->time.cfl : 1;
}

static inline bool simulation_finished(const Simulation *simulation) {
    return simulation->steps >= simulation->settings->time.steps ||
           simulation->time >= simulation->settings->time.end;
}

// Advances by one step, or up to the end time. With `integrate`, Store.integrals are left for the
// state that the step started from.
bool simulation_step(Simulation *simulation, bool integrate, Error *error);
// Leaves the polynomials and fluxes of the current state, and perhaps Store.integrals.
void simulation_evaluate(Simulation *simulation, bool integrate);
// After that, fills simulation->boundary_fluxes.
void simulation_fetch_boundary_fluxes(Simulation *simulation);
