#include "solver/coupled/iteration.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/coupled/flow.h"
#include "solver/coupled/jacobian.h"
#include "solver/coupled/turbulence.h"

enum { MOST_SETBACKS = 8, STEPS_OF_A_MATRIX = 3, STEPS_OF_A_STALL = 200, STEPS_TO_CONFIRM = 3 };

// Times that a stalled run returns to its best state with more relaxation before it gives up.
enum { MAX_STALL_RETRIES = 3 };

// Residuals below this multiple of the flow's magnitude are rounding error. The relative change may
// stay large there, as in a fluid at rest.
static constexpr double ROUNDING_RESIDUAL = 16 * DBL_EPSILON;
static constexpr double MAX_ROUNDING_RESIDUAL = 1e-12;

#define SOUND_CHANGE 0.5 // a step that changes more gives no state to return to
#define MODEL_WEIGHT 0.1 // of a logarithm, beside a velocity over the typical one

// With a model, the inertia added to the flow and to the model. The first steps have 11 times as
// much.
#define FLOW_INERTIA 0.02
#define MODEL_INERTIA 0.05

// Below these changes, a matrix is kept for some steps, Newton's terms join a laminar one, and
// steps are combined.
#define SETTLED_CHANGE 0.02
#define NEWTON_CHANGE 0.1
#define COMBINED_LAMINAR_CHANGE 0.9
#define COMBINED_TURBULENT_CHANGE 0.03

static int model_equations(const Iteration *iteration) {
    return iteration->solver->steady->model->equations;
}

// A packed cell has velocity and pressure over typical ones, then the logarithms of the model's
// variables, which no combination of steps can make negative.
static void pack(const Iteration *iteration, double *packed) {
    const Solver *solver = iteration->solver;
    const Volumes *volumes = &solver->volumes;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        for (int at = 0; at < volumes->dimension; at++)
            *packed++ = velocities(solver)[cell].at[volumes->axes[at]] * (1 / solver->speed);
        *packed++ = solver->variables[PRESSURE].values[cell] * (1 / solver->pressure);
        for (int at = 0; at < model_equations(iteration); at++)
            *packed++ = MODEL_WEIGHT * log(solver->variables[FIRST_TURBULENT + at].values[cell]);
    }
}

static void unpack(const Iteration *iteration, const double *packed) {
    const Solver *solver = iteration->solver;
    const Volumes *volumes = &solver->volumes;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        for (int at = 0; at < volumes->dimension; at++)
            velocities(solver)[cell].at[volumes->axes[at]] = *packed++ * solver->speed;
        solver->variables[PRESSURE].values[cell] = *packed++ * solver->pressure;
        for (int at = 0; at < model_equations(iteration); at++)
            solver->variables[FIRST_TURBULENT + at].values[cell] = exp(*packed++ / MODEL_WEIGHT);
    }
}

static size_t packed_bytes(const Iteration *iteration) {
    return iteration->anderson.length * sizeof(double);
}

static void evaluate_state(Iteration *iteration) {
    Solver *solver = iteration->solver;
    flow_evaluate(solver);
    double sums[4] = {};
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        sums[0] += vector_length(((const Vector3 *)solver->momentum.residuals)[cell]);
        sums[1] += solver->momentum.diagonal[cell] * solver->speed;
        sums[2] += fabs(solver->mass_gains[cell]);
        sums[3] += solver->volumes.sections[cell] * solver->speed;
    }
    solver_reduce(solver, MPI_SUM, 4, sums);
    iteration->momentum_residual = sums[0] / sums[1];
    iteration->mass_residual = sums[2] / sums[3];
}

void iteration_adopt_state(Iteration *iteration) {
    pack(iteration, iteration->start);
    if (iteration->steps > 0) // after step 0, the cell values are always those of `start`
        unpack(iteration, iteration->start);
    memcpy(iteration->good, iteration->start, packed_bytes(iteration));
    iteration->matrix_step = -1;
    anderson_forget(&iteration->anderson);
    evaluate_state(iteration);
}

Iteration iteration_start(Solver *solver) {
    int width = solver->volumes.dimension + 1 + solver->steady->model->equations;
    size_t length = (size_t)solver->volumes.cells * (size_t)width;
    Iteration iteration = {
        .solver = solver,
        .anderson = anderson_create(solver->comm, length, solver->settings->coupled.acceleration),
        .width = width,
        .start = NEW(double, length),
        .result = NEW(double, length),
        .good = NEW(double, length),
        .change = 1,
        .least_change = SOUND_CHANGE,
        .least_residual = DBL_MAX,
        .matrix_state = NEW(double, length),
        .caution = 1};
    iteration_adopt_state(&iteration);
    return iteration;
}

void iteration_free(Iteration *iteration) {
    anderson_free(&iteration->anderson);
    free(iteration->start);
    free(iteration->result);
    free(iteration->good);
    free(iteration->matrix_state);
}

// `given` is the user's factor, or 0. A factor f adds 1 / f - 1 times the inertia.
static double relaxation(const Iteration *iteration, double given, double usual_inertia) {
    double inertia = given > 0 ? 1 / given - 1 : usual_inertia;
    return 1 / (1 + inertia * iteration->caution + 0.01 * (iteration->caution - 1));
}

static void assemble_matrix(const Iteration *iteration) {
    Solver *solver = iteration->solver;
    jacobian_assemble(solver, iteration->matrix_relaxation, iteration->matrix_has_newton_terms);
    timer_enter(&solver->timer, REGION_PRECONDITIONER);
    system_prepare(solver->flow_system);
}

void iteration_restore(Iteration *iteration) {
    if (iteration->matrix_step > 0) { // at step 0 it is the initial state, which is still in place
        unpack(iteration, iteration->matrix_state);
        flow_evaluate(iteration->solver);
    }
    if (iteration->matrix_step >= 0)
        assemble_matrix(iteration);
    unpack(iteration, iteration->start);
    evaluate_state(iteration);
}

// Returns LinearSolve.failure of the first linear solve that has one, or null.
static const char *take_step(Iteration *iteration) {
    Solver *solver = iteration->solver;
    const CoupledSettings *settings = &solver->settings->coupled;
    bool turbulent = model_equations(iteration) > 0;
    double ramp = 1 + 10 * pow(0.8, (double)iteration->steps);
    timer_enter(&solver->timer, REGION_ASSEMBLY);
    iteration->residuals.momentum = iteration->momentum_residual;
    iteration->residuals.mass = iteration->mass_residual;
    jacobian_set_right(solver);
    bool settled = iteration->change < SETTLED_CHANGE;
    if (iteration->matrix_step < 0 || !settled ||
        iteration->steps - iteration->matrix_step >= STEPS_OF_A_MATRIX) {
        iteration->matrix_step = iteration->steps;
        iteration->matrix_relaxation =
            relaxation(iteration, settings->relaxation, turbulent ? ramp * FLOW_INERTIA : 0);
        iteration->matrix_has_newton_terms = !turbulent && iteration->change < NEWTON_CHANGE;
        memcpy(iteration->matrix_state, iteration->start, packed_bytes(iteration));
        assemble_matrix(iteration);
    }
    timer_enter(&solver->timer, REGION_KRYLOV);
    LinearSolve solve = system_solve(solver->flow_system, solver->right, solver->correction);
    iteration->krylov_iterations += solve.iterations;
    if (solve.failure)
        return solve.failure;
    timer_enter(&solver->timer, REGION_FLUX);
    flow_correct(solver);
    return turbulent ? turbulence_step(solver,
                                       relaxation(iteration, settings->turbulence_relaxation,
                                                  ramp * MODEL_INERTIA),
                                       iteration->residuals.turbulent)
                     : nullptr;
}

// The first place in `packed` that is not finite or is absurdly large, or -1.
static ptrdiff_t find_fault(const Iteration *iteration, const double *packed) {
    const double most[] = {1e4, 1e12, 60};
    int dimension = iteration->solver->volumes.dimension;
    for (ptrdiff_t cell = 0; cell < iteration->solver->volumes.cells; cell++)
        for (int at = 0; at < iteration->width; at++)
            if (!(fabs(packed[cell * iteration->width + at]) <
                  most[(at >= dimension) + (at > dimension)]))
                return cell * iteration->width + at;
    return -1;
}

static bool fail_at_fault(const Iteration *iteration, ptrdiff_t fault, Error *error) {
    const Solver *solver = iteration->solver;
    if (fault >= 0) {
        local_index cell = (local_index)(fault / iteration->width);
        int beyond = (int)(fault % iteration->width) - solver->volumes.dimension;
        const double *at = solver->volumes.centres[cell].at;
        error_set(error, STATUS_RUN_FAILED,
                  "the solution diverged in step %lld, even with more relaxation: %s is out of all "
                  "bounds in cell %lld at position (%g, %g, %g); the last sound state is kept",
                  (long long)iteration->steps,
                  quantity_name(solver->steady, beyond < 0    ? VELOCITY
                                                : beyond == 0 ? PRESSURE
                                                              : FIRST_TURBULENT + beyond - 1),
                  (long long)mesh_cell(&solver->volumes.domain.mesh, cell)->id, at[0], at[1],
                  at[2]);
    }
    return all_succeeded(solver->comm, error);
}

// Turns `start` into the step's change, and returns its size: the largest in velocity or, with a
// model, the root mean square of all.
static double measure_change(const Iteration *iteration) {
    Solver *solver = iteration->solver;
    double most[2] = {0, __DBL_MIN__};
    double squares = 0;
    double slight = turbulence_slight_value(solver, 0);
    for (ptrdiff_t cell = 0; cell < solver->volumes.cells; cell++) {
        double *changes = iteration->start + cell * iteration->width;
        for (ptrdiff_t at = 0; at < iteration->width; at++) {
            double value = iteration->result[cell * iteration->width + at];
            changes[at] = value - changes[at];
            if (at == solver->volumes.dimension + 1)
                changes[at] /= 1 + slight / solver->variables[FIRST_TURBULENT].values[cell];
            double change = fabs(changes[at]);
            squares += change * change;
            most[0] = at < solver->volumes.dimension && change > most[0] ? change : most[0];
            most[1] =
                at < solver->volumes.dimension && fabs(value) > most[1] ? fabs(value) : most[1];
        }
    }
    if (model_equations(iteration) > 0) {
        solver_reduce(solver, MPI_SUM, 1, &squares);
        return sqrt(squares / (double)solver->volumes.domain.mesh.global_cells);
    }
    solver_reduce(solver, MPI_MAX, 2, most);
    return most[0] / most[1];
}

// Keeps the combination of steps from taking a model's variable far beyond the plain step.
static void restrain(const Iteration *iteration, const double *plain, double *combined) {
    double most = MODEL_WEIGHT * log(2);
    for (ptrdiff_t cell = 0; cell < iteration->solver->volumes.cells; cell++)
        for (ptrdiff_t at = (cell + 1) * iteration->width - model_equations(iteration);
             at < (cell + 1) * iteration->width; at++)
            combined[at] = fmax(plain[at] - most, fmin(combined[at], plain[at] + most));
}

typedef struct {
    const char *equation;
    double value;
} NamedResidual;

static NamedResidual find_largest_residual(const Iteration *iteration) {
    NamedResidual residuals[2 + MOST_EQUATIONS] = {{"momentum", iteration->momentum_residual},
                                                   {"mass", iteration->mass_residual}};
    for (int index = 0; index < model_equations(iteration) && index < MOST_EQUATIONS; index++)
        residuals[2 + index] = (NamedResidual){iteration->solver->steady->model->fields[index],
                                               iteration->residuals.turbulent[index]};
    NamedResidual largest = residuals[0];
    for (size_t index = 1; index < COUNT_OF(residuals); index++)
        if (residuals[index].value > largest.value || isnan(residuals[index].value))
            largest = residuals[index];
    return largest;
}

// The slower the descent has been, the more steps of this size are still to come.
static double compute_change_limit(const Iteration *iteration) {
    double to_come = model_equations(iteration) > 0 ? 1 : fmax(1, (double)iteration->steps / 10);
    return iteration->solver->settings->coupled.tolerance / to_come;
}

// The largest velocity or pressure, over the typical one.
static double measure_flow_magnitude(const Iteration *iteration) {
    double magnitude = 0;
    for (ptrdiff_t cell = 0; cell < iteration->solver->volumes.cells; cell++)
        for (int index = 0; index <= iteration->solver->volumes.dimension; index++)
            magnitude = fmax(magnitude, fabs(iteration->start[cell * iteration->width + index]));
    solver_reduce(iteration->solver, MPI_MAX, 1, &magnitude);
    return magnitude;
}

static bool is_within_tolerance(const Iteration *iteration) {
    double tolerance = iteration->solver->settings->coupled.tolerance;
    double residual = find_largest_residual(iteration).value;
    if (isinf(tolerance))
        return false;
    return (residual <= tolerance && iteration->change < compute_change_limit(iteration)) ||
           (residual <= MAX_ROUNDING_RESIDUAL &&
            residual <= ROUNDING_RESIDUAL * measure_flow_magnitude(iteration));
}

// The change depends on the relaxation and on the quality of the linear solves, so a decrease of
// the residuals counts as progress too.
static void track_least_residual(Iteration *iteration) {
    double residual = find_largest_residual(iteration).value;
    if (!(residual < 0.9 * iteration->least_residual) || iteration->change >= SOUND_CHANGE)
        return;
    iteration->least_residual = residual;
    iteration->least_step = iteration->steps;
    memcpy(iteration->good, iteration->start, packed_bytes(iteration));
}

static void roll_back(Iteration *iteration) {
    iteration->setbacks++;
    iteration->caution *= 4;
    iteration->change = 1;
    iteration->least_step = iteration->steps;
    anderson_forget(&iteration->anderson);
    memcpy(iteration->start, iteration->good, packed_bytes(iteration));
}

bool iteration_step(Iteration *iteration, Error *error) {
    Solver *solver = iteration->solver;
    const char *linear_failure = take_step(iteration);
    iteration->steps++;
    timer_enter(&solver->timer, REGION_UPDATE);
    pack(iteration, iteration->result);
    ptrdiff_t fault = find_fault(iteration, iteration->result);
    bool sound = !linear_failure && comm_sum(solver->comm, fault >= 0) == 0;
    if (sound) {
        iteration->change = measure_change(iteration);
        if (iteration->change < 0.9 * iteration->least_change) {
            iteration->least_change = iteration->change;
            iteration->least_step = iteration->steps;
            memcpy(iteration->good, iteration->result, packed_bytes(iteration));
        }
        if (iteration->change >
            (model_equations(iteration) ? COMBINED_TURBULENT_CHANGE : COMBINED_LAMINAR_CHANGE))
            anderson_forget(&iteration->anderson);
        anderson_step(&iteration->anderson, iteration->start, iteration->result);
        if (iteration->anderson.depth > 0)
            restrain(iteration, iteration->anderson.result, iteration->result);
        memcpy(iteration->start, iteration->result, packed_bytes(iteration));
    }
    bool retries_stall =
        sound && iteration_has_stalled(iteration) && iteration->stall_count < MAX_STALL_RETRIES;
    iteration->stall_count += retries_stall;
    if (!sound || retries_stall)
        roll_back(iteration);
    unpack(iteration, iteration->start);
    evaluate_state(iteration);
    track_least_residual(iteration);
    timer_enter(&solver->timer, REGION_UNTIMED);
    iteration->steps_within_tolerance =
        sound && is_within_tolerance(iteration) ? iteration->steps_within_tolerance + 1 : 0;
    if (sound || iteration->setbacks <= MOST_SETBACKS)
        return true;
    return linear_failure ? fail(error, STATUS_RUN_FAILED,
                                 "a linear solve failed in step %lld (%s), even with more "
                                 "relaxation; the last sound state is kept",
                                 (long long)iteration->steps, linear_failure)
                          : fail_at_fault(iteration, fault, error);
}

bool iteration_has_converged(const Iteration *iteration) {
    return iteration->steps_within_tolerance >= STEPS_TO_CONFIRM;
}

char *iteration_describe_failure(const Iteration *iteration) {
    NamedResidual largest = find_largest_residual(iteration);
    return format_text(
        "the change is %.1e and the %s residual is %.1e, and they must be below %.1e "
        "and coupled.tolerance = %g for %d consecutive steps",
        iteration->change, largest.equation, largest.value, compute_change_limit(iteration),
        iteration->solver->settings->coupled.tolerance, STEPS_TO_CONFIRM);
}

bool iteration_has_stalled(const Iteration *iteration) {
    return isfinite(iteration->solver->settings->coupled.tolerance) &&
           iteration->steps_within_tolerance == 0 &&
           iteration->steps - iteration->least_step > STEPS_OF_A_STALL;
}

double *iteration_copy_state(const Iteration *iteration) {
    return memcpy(NEW(double, iteration->anderson.length), iteration->start,
                  packed_bytes(iteration));
}

double iteration_measure_distance(const Iteration *iteration, const double *copy) {
    double distance = 0;
    for (size_t index = 0; index < iteration->anderson.length; index++)
        distance = fmax(distance, fabs(iteration->start[index] - copy[index]));
    solver_reduce(iteration->solver, MPI_MAX, 1, &distance);
    return distance;
}
