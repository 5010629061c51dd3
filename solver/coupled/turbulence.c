#include "solver/coupled/turbulence.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/coupled/conditions.h"
#include "solver/coupled/transport.h"
#include "solver/coupled/variable.h"

// A step leaves at least this share of a value, which so stays positive.
static constexpr double LEAST_SHARE = 0.1;

// What the law of the wall gives a cell: the mean over its faces that have one.
typedef struct {
    WallCell mean;
    int faces;
} NearWall;

static TurbulentPoint point_in(const Solver *solver, local_index cell) {
    const Variable *turbulent = solver->variables + FIRST_TURBULENT;
    int last = solver->steady->model->equations - 1;
    TurbulentPoint point = {
        .values = {turbulent[0].values[cell], turbulent[last].values[cell]},
        .viscosity = solver->flow.kinematic_viscosity,
        .eddy_viscosity = solver->variables[EDDY_VISCOSITY].values[cell],
        .wall_distance = solver->wall_distances ? solver->wall_distances[cell] : 0,
        .slopes = vector_dot(turbulent[0].gradient[cell], turbulent[last].gradient[cell]),
        .wall_production = -1};
    const Vector3 *gradient = solver->variables[VELOCITY].gradient + (ptrdiff_t)3 * cell;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        double shear = gradient[i].at[j] + gradient[j].at[i];
        double spin = gradient[i].at[j] - gradient[j].at[i];
        point.strain_squared += 2 * gradient[i].at[i] * gradient[i].at[i] + shear * shear;
        point.spin_squared += spin * spin;
    }
    return point;
}

// A boundary may fix a variable at zero, which the models cannot divide by.
static TurbulentPoint point_on(const Solver *solver, local_index at) {
    TurbulentPoint point = point_in(solver, solver->volumes.outer[at].cell);
    for (int equation = 0; equation < solver->steady->model->equations && equation < MOST_EQUATIONS;
         equation++)
        point.values[equation] = fmax(solver->variables[FIRST_TURBULENT + equation].outer[at],
                                      1e-12 * point.values[equation]);
    point.eddy_viscosity = solver->variables[EDDY_VISCOSITY].outer[at];
    return point;
}

static WallPoint wall_point(const Solver *solver, local_index at) {
    const OuterFace *face = &solver->volumes.outer[at];
    Vector3 slip = vector_subtract(velocities(solver)[face->cell], outer_velocities(solver)[at]);
    return (WallPoint){face->distance, vector_length(slip),
                       solver->variables[FIRST_TURBULENT].values[face->cell],
                       solver->flow.kinematic_viscosity};
}

// 0 if the case sets none.
static double compute_lower_bound(const Solver *solver, int equation, local_index cell) {
    const Steady *steady = solver->steady;
    double bound = steady->bounds.min_values[equation];
    // A bound on epsilon or omega can drive k to zero, where its equation has no solution.
    if (equation == 0 && steady->bounds.min_values[1] > 0)
        return fmax(bound, 1e-10 * turbulence_slight_value(solver, 0));
    if (equation == 0 || steady->bounds.max_viscosity_ratio == 0)
        return bound;
    return fmax(bound, turbulent_scale(steady->model->scale, steady->bounds.c_mu,
                                       solver->variables[FIRST_TURBULENT].values[cell],
                                       steady->bounds.max_viscosity_ratio *
                                           solver->flow.kinematic_viscosity));
}

static void apply_lower_bound(const Solver *solver, int equation) {
    double *values = solver->variables[FIRST_TURBULENT + equation].values;
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        double bound = compute_lower_bound(solver, equation, cell);
        if (bound > 0 && values[cell] < bound)
            values[cell] = bound;
    }
}

void turbulence_evaluate(Solver *solver) {
    const Steady *steady = solver->steady;
    const Volumes *volumes = &solver->volumes;
    const Variable *eddies = &solver->variables[EDDY_VISCOSITY];
    timer_enter(&solver->timer, REGION_TURBULENCE);
    for (int quantity = FIRST_TURBULENT; quantity < quantity_count(steady); quantity++) {
        apply_lower_bound(solver, quantity - FIRST_TURBULENT);
        variable_update(solver, quantity);
    }
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        TurbulentPoint point = point_in(solver, cell);
        eddies->values[cell] = steady->model->eddy_viscosity(steady->coefficients, &point);
    }
    variable_update(solver, EDDY_VISCOSITY);
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const Condition *condition = condition_at(solver, &volumes->outer[at], EDDY_VISCOSITY);
        if (condition->type == CONDITION_WALL_LAW) {
            eddies->outer[at] =
                wall_eddy_viscosity(condition->law, &condition->wall, wall_point(solver, at));
        } else if (condition->type == CONDITION_CALCULATED) {
            TurbulentPoint point = point_on(solver, at);
            eddies->outer[at] = steady->model->eddy_viscosity(steady->coefficients, &point);
        }
    }
}

// [cells]. Release with free().
static NearWall *apply_wall_laws(const Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    NearWall *cells = NEW(NearWall, volumes->cells);
    int last = quantity_count(solver->steady) - 1;
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const Condition *condition = condition_at(solver, &volumes->outer[at], last);
        if (condition->type != CONDITION_WALL_CELL)
            continue;
        TurbulentPoint point = point_in(solver, volumes->outer[at].cell);
        WallCell own =
            wall_cell(solver->steady->model->scale, &condition->wall, wall_point(solver, at),
                      solver->variables[EDDY_VISCOSITY].outer[at],
                      point.eddy_viscosity * point.strain_squared);
        NearWall *cell = &cells[volumes->outer[at].cell];
        cell->faces++;
        cell->mean.scale += (own.scale - cell->mean.scale) / cell->faces;
        cell->mean.production += (own.production - cell->mean.production) / cell->faces;
    }
    return cells;
}

// Sets the diffusivities, and returns each cell's terms. Release with free().
static TurbulentTerms *find_terms(Solver *solver, const NearWall *walls, int equation) {
    const Steady *steady = solver->steady;
    const Volumes *volumes = &solver->volumes;
    TurbulentTerms *terms = NEW(TurbulentTerms, volumes->cells);
    double *diffusivities = solver->correction;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        TurbulentPoint point = point_in(solver, cell);
        if (walls[cell].faces > 0)
            point.wall_production = walls[cell].mean.production;
        terms[cell] = steady->model->terms(steady->coefficients, &point, equation);
        diffusivities[cell] = terms[cell].diffusivity;
    }
    solver_update_ghosts(solver, 1, diffusivities);
    for (local_index at = 0; at < volumes->inner_count; at++)
        solver->scalar.inner_diffusivity[at] = between(&volumes->inner[at], diffusivities);
    for (local_index at = 0; at < volumes->outer_count; at++) {
        TurbulentPoint point = point_on(solver, at);
        solver->scalar.outer_diffusivity[at] =
            steady->model->terms(steady->coefficients, &point, equation).diffusivity;
    }
    return terms;
}

double turbulence_slight_value(const Solver *solver, int equation) {
    return equation > 0                                 ? 0
           : solver->steady->model->scale == SCALE_NONE ? 0.1 * solver->flow.kinematic_viscosity
                                                        : 1e-4 * solver->speed * solver->speed;
}

// The unknown is each cell's correction over its value, and each row is divided by its diagonal.
// Values span many decades, and the Krylov solver would otherwise see only the largest.
static double assemble(Solver *solver, int equation, const NearWall *walls, double relaxation) {
    const Volumes *volumes = &solver->volumes;
    const Equation *scalar = &solver->scalar;
    const double *values = solver->variables[FIRST_TURBULENT + equation].values;
    const Matrix *matrix = &solver->scalar_system->matrix;
    double slight = turbulence_slight_value(solver, equation);
    TurbulentTerms *terms = find_terms(solver, walls, equation);
    transport(solver, FIRST_TURBULENT + equation, scalar);
    system_clear(solver->scalar_system);
    double sums[2] = {};
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        double size = volumes->sizes[cell];
        double residual =
            scalar->residuals[cell] + size * (terms[cell].loss * values[cell] - terms[cell].gain);
        double diagonal = scalar->diagonal[cell] + inertia(solver, scalar, cell, relaxation) +
                          size * terms[cell].stiffness;
        sums[1] += diagonal * (values[cell] + slight);
        diagonal += fmax(residual, 0) / values[cell]; // no cell can lose more than it has
        bool given = equation == 1 && walls[cell].faces > 0;
        scalar->diagonal[cell] =
            given ? 0 : 1 / (diagonal * (values[cell] + slight)); // now the row's factor
        solver->right[cell] = residual * scalar->diagonal[cell];
        // Where the correction would cross the lower bound, the equation is `value = bound`.
        double bound = compute_lower_bound(solver, equation, cell);
        if (bound > 0 && !given && residual > diagonal * (values[cell] - bound)) {
            residual = diagonal * (values[cell] - bound);
            solver->right[cell] = residual * scalar->diagonal[cell];
            scalar->diagonal[cell] = 0;
        }
        *matrix_diagonal(matrix, cell) = 1;
        sums[0] += given ? 0 : fabs(residual);
    }
    for (local_index at = 0; at < volumes->inner_count; at++) {
        const local_index *cells = volumes->inner[at].cells;
        for (int side = 0; side < 2 && cells[side] < volumes->cells; side++)
            *matrix_coupling(matrix, cells[side], volumes->entries[at][side]) +=
                scalar->couplings[at][side] * scalar->diagonal[cells[side]] *
                (values[cells[1 - side]] + slight);
    }
    free(terms);
    solver_reduce(solver, MPI_SUM, 2, sums);
    return sums[0] / sums[1];
}

// The second variable comes first, since the walls give it outright.
const char *turbulence_step(Solver *solver, double relaxation, double *residuals) {
    timer_enter(&solver->timer, REGION_TURBULENCE);
    variable_update(solver, VELOCITY);
    NearWall *walls = apply_wall_laws(solver);
    const char *failure = nullptr;
    for (int equation = MOST_EQUATIONS - 1; equation >= 0 && !failure; equation--) {
        if (equation >= solver->steady->model->equations)
            continue;
        int quantity = FIRST_TURBULENT + equation;
        double *values = solver->variables[quantity].values;
        if (equation == 1) {
            for (local_index cell = 0; cell < solver->volumes.cells; cell++)
                values[cell] = walls[cell].faces > 0 ? walls[cell].mean.scale : values[cell];
            apply_lower_bound(solver, equation);
            variable_update(solver, quantity);
        }
        double slight = turbulence_slight_value(solver, equation);
        residuals[equation] = assemble(solver, equation, walls, relaxation);
        system_prepare(solver->scalar_system);
        failure = system_solve(solver->scalar_system, solver->right, solver->correction).failure;
        for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
            double fall = solver->correction[cell] * (values[cell] + slight);
            values[cell] = fmax(values[cell] - fall, LEAST_SHARE * values[cell] + 1e-12 * slight);
        }
        apply_lower_bound(solver, equation);
        if (equation == 1)
            conditions_apply(solver, quantity);
    }
    free(walls);
    return failure;
}
