// Convergence to a steady state, judged on the residuals of all equations. The inputs are exact
// global sums, so the result does not depend on the partition or the variant.
#pragma once

#include "solver/simulation/diagnostics.h"

enum {
    EQUATION_MASS,
    EQUATION_MOMENTUM,
    EQUATION_ENERGY,
    FIRST_SCALAR_EQUATION,
    MAX_EQUATION_COUNT = FIRST_SCALAR_EQUATION + MAX_SCALARS
};

// Root mean squares over the volume of the time derivative of a conserved variable.
typedef struct {
    double latest, largest;
    double rounding_level; // a residual below this is rounding error
} Residual;

typedef struct {
    double tolerance; // time.residual; 0 if the run has none
    int equation_count;
    Residual residuals[MAX_EQUATION_COUNT];
    int64_t first_step_within_tolerance; // of the current sequence of such states
} Convergence;

Convergence convergence_create(const Simulation *simulation);

const char *get_equation_name(int equation);

// Adds the state at `step`, whose integrals are `means`. Adding a state twice changes nothing.
void convergence_add_state(Convergence *convergence, const Simulation *simulation,
                           const VolumeMeans *means, int64_t step);

// Whether enough consecutive states before `step`, and that at `step` if it has been added, are
// within the tolerance.
bool convergence_is_reached(const Convergence *convergence, int64_t step);

// The maximum of latest / largest over the equations that are above their rounding level.
double convergence_get_relative_residual(const Convergence *convergence);

// Why the state at `step` does not count as converged. Release with free().
char *convergence_describe_failure(const Convergence *convergence, int64_t step);

// {equation: {latest, largest, rounding_level}}, for run.json and checkpoints.
json_t *convergence_export_residuals(const Convergence *convergence);
void convergence_import_residuals(Convergence *convergence, const json_t *residuals);
