#include "solver/simulation/state_limits.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"
#include "solver/simulation/averages.h"

enum { MAX_VARIABLE_COUNT = SPACE + 2 + MAX_SCALARS };

static constexpr double MIN_COMPRESSION_LIMIT = 100;

static int get_energy_index(const Simulation *simulation) {
    return simulation->dimension + 1;
}

// maxima[variable] is the largest abs(state - offset) on any rank. `offset` may be null.
static void compute_maxima(const Simulation *simulation, const double *state, const double *offset,
                           double maxima[MAX_VARIABLE_COUNT]) {
    memset(maxima, 0, MAX_VARIABLE_COUNT * sizeof *maxima);
    size_t index = 0;
    for (local_index cell = 0; cell < simulation->store->cell_count; cell++) {
        for (int variable = 0; variable < simulation->variables; variable++, index++) {
            double magnitude = fabs(state[index] - (offset ? offset[index] : 0));
            maxima[variable] = magnitude > maxima[variable] ? magnitude : maxima[variable];
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, maxima, simulation->variables, MPI_DOUBLE, MPI_MAX,
                  simulation->comm);
}

double *copy_current_state(Simulation *simulation) {
    size_t count = (size_t)simulation->store->cell_count * (size_t)simulation->variables;
    return memcpy(allocate_unset(count, sizeof(double)), simulation_fetch_state(simulation),
                  count * sizeof(double));
}

double compute_state_change(Simulation *simulation, const double *reference) {
    const double *state = simulation_fetch_state(simulation);
    double scales[MAX_VARIABLE_COUNT];
    double changes[MAX_VARIABLE_COUNT];
    compute_maxima(simulation, state, nullptr, scales);
    compute_maxima(simulation, state, reference, changes);
    // The rounding error of momentum comes from the pressure, also in a gas at rest.
    for (int axis = 0; axis < simulation->dimension; axis++)
        scales[1 + axis] = sqrt(scales[0]) * sqrt(scales[get_energy_index(simulation)]);
    double change = 0;
    for (int variable = 0; variable < simulation->variables; variable++)
        change =
            fmax(change, changes[variable] / fmax(scales[variable], changes[variable] + DBL_MIN));
    return change;
}

static void include_state(PhysicalBounds *bounds, const FlowSettings *flow, FlowState state) {
    bounds->density = fmax(bounds->density, state.density);
    bounds->energy =
        fmax(bounds->energy, state.pressure / (flow->gamma - 1) +
                                 state.density * vector_dot(state.velocity, state.velocity) / 2);
}

static void include_boundary(PhysicalBounds *bounds, const FlowSettings *flow,
                             const BoundaryCondition *condition) {
    FlowState stream = free_stream(flow);
    if (condition->type == BOUNDARY_SHOCK) {
        include_state(bounds, flow, plane_shock(flow).behind);
    } else if (condition->type == BOUNDARY_OUTFLOW) {
        stream.density *= condition->pressure;
        stream.pressure *= condition->pressure;
        include_state(bounds, flow, stream);
    } else if (condition->type == BOUNDARY_FAR_FIELD || condition->type == BOUNDARY_INFLOW ||
               condition->type == BOUNDARY_SUPERSONIC_INFLOW) {
        include_state(bounds, flow, stream);
    }
}

void physical_bounds_extend(PhysicalBounds *bounds, Simulation *simulation) {
    const FlowSettings *flow = &simulation->flow;
    int boundary_count = simulation->discretisation.domain.mesh.boundary_count;
    double maxima[MAX_VARIABLE_COUNT];
    compute_maxima(simulation, simulation_fetch_state(simulation), nullptr, maxima);
    bounds->density = fmax(bounds->density, maxima[0]);
    bounds->energy = fmax(bounds->energy, maxima[get_energy_index(simulation)]);
    for (int boundary = 0; boundary < boundary_count; boundary++)
        include_boundary(bounds, flow, &simulation->conditions[boundary]);

    // An isothermal wall heats the densest gas, or cools gas at the highest pressure.
    PhysicalBounds supplied = *bounds;
    for (int boundary = 0; boundary < boundary_count; boundary++) {
        const BoundaryCondition *condition = &simulation->conditions[boundary];
        if (condition->type != BOUNDARY_WALL || condition->temperature <= 0)
            continue;
        double specific_energy =
            condition->temperature * reference_pressure(flow) / flow->density / (flow->gamma - 1);
        bounds->density = fmax(bounds->density, supplied.energy / specific_energy);
        bounds->energy = fmax(bounds->energy, supplied.density * specific_energy);
    }
}

// A moving wall does work on the gas without limit.
static bool has_moving_wall(const Simulation *simulation) {
    for (int boundary = 0; boundary < simulation->discretisation.domain.mesh.boundary_count;
         boundary++) {
        const BoundaryCondition *condition = &simulation->conditions[boundary];
        for (int axis = 0; condition->type == BOUNDARY_WALL && axis < SPACE; axis++)
            if (condition->velocity[axis] != 0)
                return true;
    }
    return false;
}

static void compute_source_rates(PhysicalBounds *bounds, const Simulation *simulation,
                                 double volume) {
    bounds->has_source_rates = true;
    double *sources = flow_sources(&simulation->discretisation, &simulation->flow);
    if (!sources)
        return;
    ptrdiff_t cell_count = simulation->store->cell_count;
    int energy_index = get_energy_index(simulation);
    double *magnitudes = NEW(double, 2 * cell_count);
    for (ptrdiff_t cell = 0; cell < cell_count; cell++) {
        magnitudes[cell] = fabs(sources[cell * (energy_index + 1)]);
        magnitudes[cell_count + cell] = fabs(sources[cell * (energy_index + 1) + energy_index]);
    }
    double sums[2];
    host_sums(simulation, 2, (local_index)cell_count, magnitudes, sums);
    bounds->mass_source_rate = sums[0] / volume;
    bounds->energy_source_rate = sums[1] / volume;
    free(magnitudes);
    free(sources);
}

// Twice the density ratio of Noh's spherical implosion, where a shock of infinite strength follows
// a geometric compression.
static double compute_compression_limit(double gamma) {
    double shock_ratio = (gamma + 1) / (gamma - 1);
    return fmax(MIN_COMPRESSION_LIMIT, 2 * shock_ratio * shock_ratio * shock_ratio);
}

static bool check_mean(const char *name, double mean, double limit, int64_t step, Error *error) {
    return mean <= limit ||
           fail(error, STATUS_RUN_FAILED,
                "the solution left all physical bounds by step %lld: the mean %s is %.3g, and the "
                "initial state, boundaries and sources allow at most %.3g; check the outflow "
                "boundaries, or try a lower scheme.order",
                (long long)step, name, mean, limit);
}

bool physical_bounds_check(PhysicalBounds *bounds, const Simulation *simulation,
                           const VolumeMeans *means, int64_t step, Error *error) {
    for (int scalar = 0; scalar < simulation->sizes.scalars; scalar++)
        if (!isfinite(means->of[get_scalar_integral_row(simulation->sizes, SCALAR_MASS, scalar)]))
            return fail(error, STATUS_RUN_FAILED, "the mass of %s is not finite at step %lld",
                        scalar_name(scalar), (long long)step);
    double factor = compute_compression_limit(simulation->flow.gamma);
    double density = means->of[INTEGRAL_MASS];
    double energy = has_moving_wall(simulation) ? 0 : means->of[INTEGRAL_ENERGY];
    if (density <= factor * bounds->density && energy <= factor * bounds->energy)
        return true;
    if (!bounds->has_source_rates)
        compute_source_rates(bounds, simulation, means->of[INTEGRAL_VOLUME]);
    double time = simulation->settings->time.stepping == STEPPING_LOCAL
                      ? (double)step * simulation->stable_step
                      : simulation->time;
    double max_density = bounds->density + time * bounds->mass_source_rate;
    double max_energy = bounds->energy + time * bounds->energy_source_rate;
    return check_mean("density", density, factor * max_density, step, error) &&
           check_mean("energy", energy, factor * max_energy, step, error);
}
