#include "solver/coupled/conditions.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

// Of what crosses a closed domain's boundary: more than this must not be left inside.
static constexpr double MOST_IMBALANCE = 1e-6;

// The cosine between the flow and the outward normal.
static double leaving(const OuterFace *face, Vector3 velocity) {
    double speed = vector_length(velocity);
    return speed > 0 ? vector_dot(velocity, face->normal) / speed : 0;
}

static double fixed_share(const Condition *condition, int quantity, double outwards) {
    switch (condition->type) {
    case CONDITION_GRADIENT:
    case CONDITION_SLIP:
    case CONDITION_CALCULATED:
    case CONDITION_WALL_LAW:
    case CONDITION_WALL_CELL:
        return 0;
    case CONDITION_INLET_OUTLET:
    case CONDITION_NORMAL_INFLOW:
    case CONDITION_INTENSITY:
    case CONDITION_MIXING_LENGTH:
        return outwards < 0;
    case CONDITION_OUTLET_INLET:
        return outwards >= 0;
    case CONDITION_FREE_STREAM:
        return 0.5 + (quantity == PRESSURE ? 0.5 : -0.5) * outwards;
    default:
        return 1;
    }
}

static void apply_to_velocity(const Solver *solver, local_index at) {
    const Variable *variable = &solver->variables[VELOCITY];
    const OuterFace *face = &solver->volumes.outer[at];
    const Condition *condition = condition_at(solver, face, VELOCITY);
    Vector3 inner = velocities(solver)[face->cell];
    Vector3 given = ((const Vector3 *)variable->given)[at];
    bool at_rest = vector_dot(inner, inner) == 0;
    double along = variable->fixed[at] =
        fixed_share(condition, VELOCITY, leaving(face, at_rest ? given : inner));
    double across = solver->fixed_normal[at] = condition->type == CONDITION_SLIP            ? 1
                                               : condition->type == CONDITION_NORMAL_INFLOW ? 0
                                                                                            : along;
    Vector3 gap = vector_subtract(given, inner);
    Vector3 value = along == 1 ? given : vector_add(inner, vector_scale(along, gap));
    value = vector_add(
        value, vector_scale((across - along) * vector_dot(gap, face->normal), face->normal));
    outer_velocities(solver)[at] = condition->type == CONDITION_GRADIENT
                                       ? vector_add(inner, vector_scale(face->distance, given))
                                       : value;
}

static double scalar_target(const Solver *solver, local_index at, const Condition *condition,
                            double given) {
    Vector3 velocity = outer_velocities(solver)[at];
    double squared_speed = vector_dot(velocity, velocity);
    if (condition->type == CONDITION_TOTAL_PRESSURE &&
        vector_dot(velocity, solver->volumes.outer[at].normal) < 0)
        return given - squared_speed / 2;
    if (condition->type == CONDITION_INTENSITY)
        return 1.5 * condition->parameter * condition->parameter * squared_speed;
    if (condition->type != CONDITION_MIXING_LENGTH)
        return given;
    double energy = solver->variables[FIRST_TURBULENT].outer[at];
    return turbulent_scale(solver->steady->model->scale, condition->c_mu, energy,
                           sqrt(sqrt(condition->c_mu) * energy) * condition->parameter);
}

static void apply_to_scalar(const Solver *solver, int quantity, local_index at) {
    const Variable *variable = &solver->variables[quantity];
    const OuterFace *face = &solver->volumes.outer[at];
    const Condition *condition = condition_at(solver, face, quantity);
    double fixed = variable->fixed[at] =
        fixed_share(condition, quantity, leaving(face, outer_velocities(solver)[at]));
    double value = (1 - fixed) * variable->values[face->cell];
    if (fixed > 0)
        value += fixed * scalar_target(solver, at, condition, variable->given[at]);
    variable->outer[at] =
        value + (condition->type == CONDITION_GRADIENT ? face->distance * variable->given[at] : 0);
}

void conditions_apply(const Solver *solver, int quantity) {
    for (local_index at = 0; at < solver->volumes.outer_count; at++) {
        if (quantity == VELOCITY)
            apply_to_velocity(solver, at);
        else
            apply_to_scalar(solver, quantity, at);
    }
}

static void find_given_velocities(Solver *solver) {
    const Volumes *volumes = &solver->volumes;
    double *areas = NEW(double, volumes->domain.mesh.boundary_count);
    for (local_index at = 0; at < volumes->outer_count; at++)
        areas[volumes->outer[at].boundary] += volumes->outer[at].size;
    solver_reduce(solver, MPI_SUM, volumes->domain.mesh.boundary_count, areas);
    for (local_index at = 0; at < volumes->outer_count; at++) {
        const OuterFace *face = &volumes->outer[at];
        const Condition *condition = condition_at(solver, face, VELOCITY);
        Vector3 *given = (Vector3 *)solver->variables[VELOCITY].given + at;
        if (condition->type == CONDITION_NORMAL_SPEED)
            *given = vector_scale(given->at[0], face->normal);
        if (condition->type == CONDITION_FLOW_RATE)
            *given = vector_scale(-condition->parameter / areas[face->boundary], face->normal);
        if (condition->type == CONDITION_ROTATING) {
            Vector3 spin = vector_scale(condition->parameter / vector_length(condition->axis),
                                        condition->axis);
            Vector3 moving =
                vector_cross(spin, vector_subtract(outer_centre(volumes, face), condition->origin));
            *given = vector_subtract(moving,
                                     vector_scale(vector_dot(moving, face->normal), face->normal));
        }
        if (volumes->flat_axis != NOT_FLAT)
            given->at[volumes->flat_axis] = 0;
    }
    for (local_index cell = 0; volumes->flat_axis != NOT_FLAT && cell < volumes->cells; cell++)
        velocities(solver)[cell].at[volumes->flat_axis] = 0;
    free(areas);
}

// Over the boundary faces of one region.
typedef struct {
    double fixed_pressure_count, free_velocity_count;
    double net_outflow, gross_flow;
} BoundarySums;

// [regions]. Release with free().
static BoundarySums *sum_boundaries(Solver *solver) {
    BoundarySums *regions = NEW(BoundarySums, solver->regions.count);
    for (local_index index = 0; index < solver->volumes.outer_count; index++) {
        const OuterFace *face = &solver->volumes.outer[index];
        BoundarySums *sums = &regions[solver->regions.of_cell[face->cell]];
        ConditionType type = condition_at(solver, face, PRESSURE)->type;
        Vector3 velocity = outer_velocities(solver)[index];
        sums->fixed_pressure_count += type != CONDITION_GRADIENT && type != CONDITION_SLIP;
        sums->free_velocity_count += solver->fixed_normal[index] < 1;
        sums->net_outflow += face->size * vector_dot(velocity, face->normal);
        sums->gross_flow += face->size * vector_length(velocity);
    }
    solver_reduce(solver, MPI_SUM, solver->regions.count * (int)(sizeof *regions / sizeof(double)),
                  (double *)regions);
    return regions;
}

static bool check_closed_region(const Solver *solver, int region, const BoundarySums *sums,
                                Error *error) {
    char location[80] = "";
    if (solver->regions.count > 1)
        snprintf(location, sizeof location, "in the disconnected region of cell %lld, ",
                 (long long)solver->regions.first_ids[region]);
    if (sums->free_velocity_count > 0)
        return fail_at(error, solver->settings->path, 0,
                       "%sa boundary leaves the velocity free, but none fixes the pressure; fix it "
                       "where the flow leaves",
                       location);
    return fabs(sums->net_outflow) <= MOST_IMBALANCE * sums->gross_flow ||
           fail_at(
               error, solver->settings->path, 0,
               "%sthe fixed velocities let a net %g of volume enter, and no boundary lets it out",
               location, -sums->net_outflow);
}

// The cell that the case names, if this rank has it, and on all ranks its region.
static bool find_named_reference(Solver *solver, local_index *named_cell, int *named_region,
                                 Error *error) {
    const Steady *steady = solver->steady;
    const Volumes *volumes = &solver->volumes;
    struct {
        double miss;
        int rank;
    } nearest = {HUGE_VAL, comm_rank(solver->comm)};
    local_index own = NO_CELL;
    for (local_index cell = 0; cell < volumes->cells; cell++) {
        double miss =
            steady->has_reference_point
                ? vector_length(vector_subtract(volumes->centres[cell], steady->reference_point))
                : fabs((double)mesh_cell(&volumes->domain.mesh, cell)->id - steady->reference_cell);
        own = miss < nearest.miss ? cell : own;
        nearest.miss = fmin(miss, nearest.miss);
    }
    MPI_Allreduce(MPI_IN_PLACE, &nearest, 1, MPI_DOUBLE_INT, MPI_MINLOC, solver->comm);
    if (nearest.miss > 0 && !steady->has_reference_point)
        return fail_at(error, solver->settings->path, 0, "pRefCell %g is no cell of the mesh",
                       steady->reference_cell);
    *named_cell = nearest.rank == comm_rank(solver->comm) ? own : NO_CELL;
    *named_region = *named_cell == NO_CELL ? 0 : solver->regions.of_cell[own];
    MPI_Bcast(named_region, 1, MPI_INT, nearest.rank, solver->comm);
    return true;
}

// A closed region takes the cell that the case names if it holds that one, and else its first cell.
static bool choose_reference_cells(Solver *solver, const BoundarySums *sums, Error *error) {
    MeshRegions *regions = &solver->regions;
    local_index named_cell = NO_CELL;
    int named_region = 0;
    if (!find_named_reference(solver, &named_cell, &named_region, error))
        return false;
    double *pressures = solver->variables[PRESSURE].values;
    double *offsets = NEW(double, regions->count);
    for (local_index cell = 0; cell < solver->volumes.cells; cell++) {
        int region = regions->of_cell[cell];
        bool is_reference =
            region == named_region
                ? cell == named_cell
                : mesh_cell(&solver->volumes.domain.mesh, cell)->id == regions->first_ids[region];
        if (is_reference && sums[region].fixed_pressure_count == 0) {
            regions->reference_cell[region] = cell;
            offsets[region] = pressures[cell] - solver->steady->reference_pressure;
        }
    }
    solver_reduce(solver, MPI_SUM, regions->count, offsets);
    for (local_index cell = 0; cell < solver->volumes.cells; cell++)
        pressures[cell] -= offsets[regions->of_cell[cell]];
    free(offsets);
    return true;
}

bool conditions_prepare(Solver *solver, Error *error) {
    find_given_velocities(solver);
    conditions_apply(solver, VELOCITY);
    conditions_apply(solver, PRESSURE);
    solver->regions = regions_find(&solver->volumes);
    BoundarySums *sums = sum_boundaries(solver);
    bool valid = true;
    for (int region = 0; valid && region < solver->regions.count; region++) {
        if (sums[region].fixed_pressure_count > 0)
            continue;
        solver->regions.closed_count++;
        valid = check_closed_region(solver, region, &sums[region], error);
    }
    valid =
        valid && (solver->regions.closed_count == 0 || choose_reference_cells(solver, sums, error));
    free(sums);
    return valid;
}
