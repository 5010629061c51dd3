// The steps towards the steady state, and what steers them. All calls are collective.
#pragma once

#include "solver/coupled/anderson.h"
#include "solver/coupled/solver.h"

// Sums of the residuals' sizes, each over a sum of typical terms.
typedef struct {
    double momentum, mass, turbulent[MOST_EQUATIONS];
} Residuals;

typedef struct {
    Solver *solver;
    Anderson anderson;
    int width;                     // of a packed cell
    double *start, *result, *good; // [cells][width]: of the step in hand; the last sound state
    int64_t steps;
    Residuals residuals;                     // of the state that the last step began with
    double momentum_residual, mass_residual; // of the current state
    double change; // that it made, over the fastest speed; for the model's variables, their own
    double least_change, least_residual;
    int64_t least_step, matrix_step;
    double caution;                 // multiplies the inertia; a setback raises it
    int64_t setbacks, stall_count;  // returns to the best state; those that a stall caused
    int64_t krylov_iterations;      // of the flow, in all steps
    int64_t steps_within_tolerance; // consecutive ones, up to the last
    // What the matrix was assembled from at matrix_step.
    double *matrix_state; // [cells][width]
    double matrix_relaxation;
    bool matrix_has_newton_terms;
} Iteration;

Iteration iteration_start(Solver *solver);
// The solver must be evaluated, and is again afterwards. On failure it holds the last sound state.
bool iteration_step(Iteration *iteration, Error *error);
// Whether the steps and the residuals have long stopped getting smaller, as a limiter or unsteady
// flow can cause.
bool iteration_has_stalled(const Iteration *iteration);
void iteration_free(Iteration *iteration);

// Whether the change and all residuals have been within the tolerance for several steps.
bool iteration_has_converged(const Iteration *iteration);
// Why it has not. Release with free().
char *iteration_describe_failure(const Iteration *iteration);

// For restarts. The first goes on from the solver's cell values, without earlier steps. The second
// rebuilds the matrix and the cell values from the iteration's own arrays.
void iteration_adopt_state(Iteration *iteration);
void iteration_restore(Iteration *iteration);

// A copy of the current state, as [cells][width]. Release with free().
double *iteration_copy_state(const Iteration *iteration);
// The largest difference from such a copy, over the typical velocity or pressure.
double iteration_measure_distance(const Iteration *iteration, const double *copy);
