// The problem that a case file poses, with the boundary conditions of the explicit solver.
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/coupled/io/input.h"
#include "solver/simulation/boundaries.h"

static Condition fixed_at(ConditionType type, double value) {
    return (Condition){
        .type = type, .given.uniform = {value}, .wall = wall_get_defaults(SCALE_NONE)};
}

static Condition moving_at(ConditionType type, Vector3 velocity) {
    return (Condition){.type = type,
                       .given.uniform = {velocity.at[0], velocity.at[1], velocity.at[2]}};
}

static void describe_stream(Solver *solver) {
    const CoupledSettings *coupled = &solver->settings->coupled;
    Steady *steady = solver->steady;
    double fluctuation = coupled->intensity * solver->flow.speed;
    double energy = 1.5 * fluctuation * fluctuation;
    double viscosity = coupled->viscosity_ratio * solver->flow.kinematic_viscosity;
    steady->initial[FIRST_TURBULENT].uniform[0] =
        steady->model->scale == SCALE_NONE ? viscosity : energy;
    steady->initial[FIRST_TURBULENT + 1].uniform[0] =
        turbulent_scale(steady->model->scale, C_MU, energy, viscosity);
}

static void describe_patch(const Solver *solver, const BoundaryCondition *given,
                           SteadyPatch *patch) {
    const Steady *steady = solver->steady;
    Condition *conditions = patch->conditions;
    Vector3 stream = free_stream(&solver->flow).velocity;
    bool closed = boundary_is_closed(given->type);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        conditions[quantity] =
            closed ? fixed_at(CONDITION_SLIP, 0)
                   : fixed_at(CONDITION_INLET_OUTLET, steady->initial[quantity].uniform[0]);
    patch->is_wall = given->type == BOUNDARY_WALL;
    if (!closed || patch->is_wall) {
        conditions[PRESSURE] = fixed_at(CONDITION_GRADIENT, 0);
        conditions[EDDY_VISCOSITY].type = closed ? CONDITION_WALL_LAW : CONDITION_CALCULATED;
    }
    if (patch->is_wall) {
        Vector3 velocity = {{given->velocity[0], given->velocity[1], given->velocity[2]}};
        bool has_energy = steady->model->scale != SCALE_NONE;
        conditions[VELOCITY] =
            moving_at(CONDITION_FIXED, vector_scale(solver->flow.speed, velocity));
        conditions[EDDY_VISCOSITY].law =
            steady->model->scale == SCALE_DISSIPATION ? LAW_FROM_ENERGY : LAW_SPALDING;
        conditions[FIRST_TURBULENT].type = has_energy ? CONDITION_GRADIENT : CONDITION_FIXED;
        conditions[FIRST_TURBULENT + 1].type = CONDITION_WALL_CELL;
        conditions[FIRST_TURBULENT + 1].wall = wall_get_defaults(steady->model->scale);
    } else if (given->type == BOUNDARY_OUTFLOW) {
        conditions[VELOCITY] = fixed_at(CONDITION_INLET_OUTLET, 0);
        conditions[PRESSURE].type = CONDITION_FIXED;
    } else if (given->type == BOUNDARY_FAR_FIELD) {
        conditions[VELOCITY] = moving_at(CONDITION_FREE_STREAM, stream);
        conditions[PRESSURE].type = CONDITION_FREE_STREAM;
    } else if (!closed) {
        conditions[VELOCITY] = moving_at(CONDITION_FIXED, stream);
        conditions[VELOCITY].from_initial = given->type == BOUNDARY_INITIAL;
    }
}

static bool suits_incompressible_flow(const BoundaryCondition *condition) {
    BoundaryType type = condition->type;
    return type != BOUNDARY_SUPERSONIC_INFLOW && type != BOUNDARY_SUPERSONIC_OUTFLOW &&
           type != BOUNDARY_SHOCK && condition->temperature == 0 && condition->pressure == 1;
}

bool case_describe(Solver *solver, Error *error) {
    const Case *settings = solver->settings;
    const Mesh *mesh = &solver->volumes.domain.mesh;
    for (int at = 0; at < settings->boundary_count; at++)
        if (!suits_incompressible_flow(&settings->boundaries[at].condition))
            return fail_at(
                error, settings->boundaries[at].origin, 0,
                "incompressible flow has no shocks or temperature, and leaves at a pressure of 0");
    Steady *steady = solver->steady = NEW(Steady, 1);
    steady_set_model(steady, TURBULENCE_MODELS[settings->coupled.turbulence]);
    describe_stream(solver);
    steady->corrects_skew = true;
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        steady->schemes[quantity] = (Schemes){.convection = CONVECTION_LIMITED_LINEAR,
                                              .limiting = 1,
                                              .gradient.least_squares = true,
                                              .upwind_gradient.least_squares = true,
                                              .correction = 1};
    steady->schemes[VELOCITY].convection =
        steady->model->equations > 0 ? CONVECTION_LINEAR_UPWIND : CONVECTION_LINEAR;

    BoundaryCondition *conditions = NEW(BoundaryCondition, mesh->boundary_count);
    steady->patch_count = mesh->boundary_count;
    steady->patches =
        foam_allocate(&steady->files, (size_t)mesh->boundary_count, sizeof(SteadyPatch));
    bool resolved = boundaries_resolve(settings, mesh, conditions, error);
    for (int at = 0; resolved && at < mesh->boundary_count; at++) {
        steady->patches[at].name = mesh->boundaries[at].name;
        describe_patch(solver, &conditions[at], &steady->patches[at]);
        solver->patches[at] = &steady->patches[at];
    }
    free(conditions);
    return resolved;
}

static FlowState state_at(const Solver *solver, Vector3 position, Error *error) {
    FlowState state = {};
    flow_states_at(&solver->flow, 1, &position, 0, &state);
    if (!isfinite(vector_length(state.velocity) + state.pressure))
        error_set_at(
            error, solver->settings->path, 0,
            "the initial state is not finite at (%g, %g, %g); check flow.direction and [initial]",
            position.at[0], position.at[1], position.at[2]);
    return state;
}

static void find_forces(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    Gains *gains = NEW(Gains, volumes->cells);
    flow_gains_at(&solver->flow, (size_t)volumes->cells, volumes->centres, gains);
    solver->forces = NEW(Vector3, volumes->cells);
    for (local_index cell = 0; cell < volumes->cells; cell++)
        memcpy(solver->forces[cell].at, gains[cell].of + 1, sizeof(Vector3));
    free(gains);
}

void case_fill(Solver *solver, Error *error) {
    const Volumes *volumes = &solver->volumes;
    int quantities = quantity_count(solver->steady);
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        FlowState state = state_at(solver, volumes->centres[cell], error);
        velocities(solver)[cell] = state.velocity;
        solver->variables[PRESSURE].values[cell] = state.pressure;
        for (int quantity = FIRST_TURBULENT; quantity < quantities; quantity++)
            solver->variables[quantity].values[cell] = solver->steady->initial[quantity].uniform[0];
    }
    for (ptrdiff_t at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        for (int quantity = 0; quantity < quantities; quantity++) {
            const Variable *variable = &solver->variables[quantity];
            memcpy(variable->given + at * variable->width,
                   condition_at(solver, face, quantity)->given.uniform,
                   (size_t)variable->width * sizeof(double));
        }
        if (condition_at(solver, face, VELOCITY)->from_initial)
            ((Vector3 *)solver->variables[VELOCITY].given)[at] =
                state_at(solver, outer_centre(volumes, face), error).velocity;
    }
    if (flow_has_sources(&solver->flow))
        find_forces(solver);
}
