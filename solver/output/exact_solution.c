#include "solver/output/exact_solution.h"

#include <stdio.h>

#include "solver/base/collective.h"
#include "solver/mesh/measure.h"

// Relative to the free stream. The first admits coordinates in single precision, and the second
// the tail of a vortex at a far field.
static constexpr double PERIOD_TOLERANCE = 1e-5;
static constexpr double BOUNDARY_TOLERANCE = 1e-3;

static FlowState evaluate_flow(const FlowSettings *flow, Vector3 position, double time) {
    return flow->initial->state(flow, position, time);
}

static double measure_state_difference(const Simulation *simulation, FlowState first,
                                       FlowState second) {
    const FlowSettings *flow = &simulation->flow;
    double difference = fmax(fabs(first.density - second.density) / flow->density,
                             fabs(first.pressure - second.pressure) / reference_pressure(flow));
    for (int axis = 0; axis < simulation->dimension; axis++)
        difference = fmax(difference,
                          fabs(first.velocity.at[axis] - second.velocity.at[axis]) / flow->speed);
    return difference;
}

static bool matches_periods(const Simulation *simulation, const Mesh *mesh, Vector3 position) {
    FlowState state = evaluate_flow(&simulation->flow, position, 0);
    for (int period = 0; period < mesh->period_count; period++) {
        FlowState image =
            evaluate_flow(&simulation->flow, vector_add(position, mesh->periods[period]), 0);
        if (measure_state_difference(simulation, state, image) > PERIOD_TOLERANCE)
            return false;
    }
    return true;
}

// How far the flow at `time` is from the condition of the boundary side, over the free stream.
static double measure_boundary_mismatch(const Simulation *simulation, const MeshCell *cell,
                                        const MeshSide *side, double time) {
    const FlowSettings *flow = &simulation->flow;
    const BoundaryCondition *condition = &simulation->conditions[side->boundary];
    Vector3 position = side_middle(cell, side);
    FlowState state = evaluate_flow(flow, position, time);
    if (condition->type == BOUNDARY_SHOCK ||
        (condition->type == BOUNDARY_WALL && flow->equations != EQUATIONS_EULER))
        return HUGE_VAL;
    if (boundary_is_closed(condition->type)) {
        Vector3 area = side_area_vector(cell, side);
        return fabs(vector_dot(state.velocity, area)) / (vector_length(area) * flow->speed);
    }
    if (condition->type == BOUNDARY_SUPERSONIC_OUTFLOW)
        return 0;
    if (condition->type == BOUNDARY_OUTFLOW)
        return fabs(state.pressure / reference_pressure(flow) - condition->pressure);
    return measure_state_difference(
        simulation, state,
        condition->type == BOUNDARY_INITIAL ? evaluate_flow(flow, position, 0) : free_stream(flow));
}

static bool matches_boundaries(const Simulation *simulation, const MeshCell *cell) {
    static constexpr int TIME_INTERVAL_COUNT = 8;
    const MeshSide *sides = cell_sides(cell);
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++)
        for (int index = 0; side->boundary != NO_BOUNDARY && index <= TIME_INTERVAL_COUNT; index++)
            if (measure_boundary_mismatch(simulation, cell, side,
                                          simulation->time * index / TIME_INTERVAL_COUNT) >
                BOUNDARY_TOLERANCE)
                return false;
    return true;
}

// Collective. Returns why the built-in flow does not solve the case, or null.
static const char *find_mismatch(const Simulation *simulation) {
    const FlowSettings *flow = &simulation->flow;
    const Domain *domain = &simulation->discretisation.domain;
    bool has_local_steps = simulation->settings->time.stepping == STEPPING_LOCAL;
    bool is_periodic = true;
    bool meets_conditions = true;
    bool is_unsteady = false;
    for (local_index index = 0; index < domain->owned_count; index++) {
        const MeshCell *cell = mesh_cell(&domain->mesh, index);
        Vector3 position = cell_middle(cell);
        is_periodic &= matches_periods(simulation, &domain->mesh, position);
        meets_conditions &= matches_boundaries(simulation, cell);
        is_unsteady |= has_local_steps &&
                       measure_state_difference(simulation, evaluate_flow(flow, position, 0),
                                                evaluate_flow(flow, position, 1 / flow->speed)) > 0;
    }
    if (comm_sum(simulation->comm, !is_periodic) > 0)
        return "has the period 2 pi, and does not repeat with the periods of the mesh";
    if (comm_sum(simulation->comm, !meets_conditions) > 0)
        return "does not satisfy the boundary conditions";
    if (comm_sum(simulation->comm, is_unsteady) > 0)
        return "is unsteady, and time.stepping = local has no physical time";
    return nullptr;
}

bool check_exact_solution(const Simulation *simulation) {
    const FlowSettings *flow = &simulation->flow;
    if (flow->exact)
        return true;
    if (!flow->initial->manufactured && !flow_is_exact(flow))
        return false;
    const char *mismatch = find_mismatch(simulation);
    if (mismatch && comm_rank(simulation->comm) == 0)
        printf("Note: no errors are reported, since flow.initial = %s %s\n", flow->initial->name,
               mismatch);
    return !mismatch;
}
