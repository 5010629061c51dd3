// The state of the coupled solver. All calls are collective, and all ranks agree on any error.
#pragma once

#include "solver/case/case.h"
#include "solver/case/steady.h"
#include "solver/coupled/linear/system.h"
#include "solver/coupled/regions.h"
#include "solver/coupled/volumes.h"
#include "solver/instruments/instruments.h"

// One quantity, of `width` 1 or 3.
typedef struct {
    int width;
    double *values;              // [with_ghosts][width]
    Vector3 *gradient;           // [with_ghosts][width]; null if nothing needs it
    Vector3 *upwind_gradient;    // the same, unless convection has a scheme of its own
    Vector3 *magnitude_gradient; // [with_ghosts] of the squared magnitude, for a limiter; or null
    double (*moments)[3][3];     // [cells] inverted, for least squares; or null
    double *given, *outer;       // [outer faces][width]: by the condition; and the values there
    double *fixed;               // [outer faces] the share of `outer` that does not follow the cell
} Variable;

// One transported quantity's equation. Its residual is what leaves a cell.
typedef struct {
    double *residuals;      // [with_ghosts][width]
    double *diagonal;       // [with_ghosts]
    double (*couplings)[2]; // [inner faces] in the row of each cell, for the other
    double *inner_diffusivity, *outer_diffusivity; // [faces]
    double *outer_diffusion;                       // [outer faces][width] what leaves by it
} Equation;

typedef struct {
    MPI_Comm comm;
    const Case *settings;
    FlowSettings flow; // the case's, with `up` decided
    Steady *steady;
    Timer timer;
    Instruments instruments;
    Hash mesh_hash;
    Volumes volumes;
    const SteadyPatch **patches; // [boundaries of the mesh]
    bool *loaded;                // [boundaries of the mesh] whether its force is counted
    global_index *foam_faces;    // [links of the own cells] in an OpenFOAM case; else null
    Vector3 *forces;             // [cells] per mass; or null
    double speed, pressure;      // typical ones
    MeshRegions regions;

    Variable variables[QUANTITY_COUNT];
    double *fixed_normal; // [outer faces] Variable.fixed for the velocity's normal part

    double *wall_distances;          // [cells], or null
    double *inner_flux, *outer_flux; // [faces] of volume
    double *throughput;              // [with_ghosts] half the sum of the fluxes' sizes
    double *mobility;   // [with_ghosts] volume over the momentum's diagonal, for Rhie and Chow
    double *mass_gains; // [with_ghosts] what leaves
    Equation momentum, scalar;
    System *flow_system, *scalar_system;
    double *right, *correction; // [with_ghosts][dimension + 1]
} Solver;

// null on failure. `settings` must outlive the result.
Solver *solver_create(MPI_Comm comm, const Case *settings, Error *error);
// No step can follow.
void solver_free_systems(Solver *solver);
void solver_free(Solver *solver);

static inline const Condition *condition_at(const Solver *solver, const OuterFace *face,
                                            int quantity) {
    return &solver->patches[face->boundary]->conditions[quantity];
}

static inline Vector3 *velocities(const Solver *solver) {
    return (Vector3 *)solver->variables[VELOCITY].values;
}

static inline Vector3 *outer_velocities(const Solver *solver) {
    return (Vector3 *)solver->variables[VELOCITY].outer;
}

static inline double between(const InnerFace *face, const double *values) {
    return face->weight * values[face->cells[0]] + (1 - face->weight) * values[face->cells[1]];
}

// `vectors` is [cells][width].
static inline Vector3 vector_between(const InnerFace *face, const Vector3 *vectors, int width,
                                     int component) {
    return vector_add(vector_scale(face->weight, vectors[face->cells[0] * width + component]),
                      vector_scale(1 - face->weight, vectors[face->cells[1] * width + component]));
}

// Whether values are moved along faces, to their centres.
static inline bool corrects_skew(const Solver *solver) {
    return solver->steady->corrects_skew &&
           (solver->volumes.is_skewed || !solver->volumes.is_orthogonal);
}

// The time goes to the halo's region.
void solver_update_ghosts(Solver *solver, int width, void *values);
void solver_reduce(Solver *solver, MPI_Op operation, int count, double *values);
