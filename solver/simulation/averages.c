#include "solver/simulation/averages.h"

#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"

enum { MAX_VALUES = SPACE + 2 + MAX_SCALARS, MAX_POINTS = 1 + MAX_VOLUME_POINTS };

// A cell's centroid, then its quadrature points.
typedef struct {
    size_t count;
    Vector3 positions[MAX_POINTS];
    double weights[MAX_POINTS];
} CellPoints;

static void find_points(const Discretisation *discretisation, local_index cell,
                        CellPoints *points) {
    const Geometry *geometry = &discretisation->geometry;
    Vector3 centroid = points->positions[0] = geometry->centroids[cell];
    points->count =
        1 + (size_t)cell_volume_points(geometry, mesh_cell(&discretisation->domain.mesh, cell),
                                       centroid, points->positions + 1, points->weights + 1);
    for (size_t point = 1; point < points->count; point++)
        points->positions[point] = vector_add(centroid, points->positions[point]);
}

// Some values at each point. In 2D what lies along z is dropped.
typedef void Sampler(const FlowSettings *flow, int dimension, const CellPoints *points, double time,
                     double (*values)[MAX_VALUES]);

static void conserve(const FlowSettings *flow, int dimension, size_t count, FlowState *states,
                     double (*values)[MAX_VALUES]) {
    for (size_t point = 0; point < count; point++) {
        FlowState *state = &states[point];
        double *conserved = values[point];
        if (dimension == 2)
            state->velocity.at[2] = 0;
        // An average would hide a formula that fails at a few points.
        bool sound = !flow->formulas || (state->density > 0 && state->pressure > 0);
        *conserved++ = sound ? state->density : (double)NAN;
        for (int axis = 0; axis < dimension; axis++)
            *conserved++ = state->density * state->velocity.at[axis];
        *conserved++ = state->pressure / (flow->gamma - 1) +
                       state->density / 2 * vector_dot(state->velocity, state->velocity);
        for (int scalar = 0; scalar < flow->scalars; scalar++)
            *conserved++ = state->density * state->fractions[scalar];
    }
}

static void sample_state(const FlowSettings *flow, int dimension, const CellPoints *points,
                         double time, double (*values)[MAX_VALUES]) {
    FlowState states[MAX_POINTS];
    flow_states_at(flow, points->count, points->positions, time, states);
    conserve(flow, dimension, points->count, states, values);
}

static void sample_inflow(const FlowSettings *flow, int dimension, const CellPoints *points,
                          double time, double (*values)[MAX_VALUES]) {
    FlowState states[MAX_POINTS];
    flow_states_at(flow, points->count, points->positions, time, states);
    formulas_set_inflow(flow->formulas, points->count, points->positions, states);
    conserve(flow, dimension, points->count, states, values);
}

static void sample_source(const FlowSettings *flow, int dimension, const CellPoints *points, double,
                          double (*values)[MAX_VALUES]) {
    Gains gains[MAX_POINTS];
    flow_gains_at(flow, points->count, points->positions, gains);
    for (size_t point = 0; point < points->count; point++)
        for (int variable = 0; variable < dimension + 2; variable++)
            values[point][variable] = gains[point].of[variable <= dimension ? variable : SPACE + 1];
}

// Departures from the value at the centroid are averaged, so that a constant stays exact.
static void cell_average(const Discretisation *discretisation, const FlowSettings *flow,
                         Sampler *sample, int count, double time, local_index cell,
                         double *average) {
    const Geometry *geometry = &discretisation->geometry;
    CellPoints points;
    find_points(discretisation, cell, &points);
    double values[MAX_POINTS][MAX_VALUES];
    memset(values[0], 0, sizeof values[0]); // static analysis cannot tell that `count` are set
    sample(flow, geometry->dimension, &points, time, values);
    for (int at = 0; at < count; at++) {
        double departure = 0;
        for (size_t point = 1; point < points.count; point++)
            departure += points.weights[point] * (values[point][at] - values[0][at]);
        average[at] = values[0][at] + departure / geometry->shapes[cell].volume;
    }
}

static void average_states(const Discretisation *discretisation, const FlowSettings *flow,
                           Sampler *sample, double time, double *averages) {
    int count = discretisation->geometry.dimension + 2 + flow->scalars;
#pragma omp parallel for
    for (local_index cell = 0; cell < discretisation->domain.owned_count; cell++)
        cell_average(discretisation, flow, sample, count, time, cell,
                     averages + (ptrdiff_t)cell * count);
}

void flow_averages(const Discretisation *discretisation, const FlowSettings *flow, double time,
                   double *averages) {
    average_states(discretisation, flow, sample_state, time, averages);
}

void flow_inflow_averages(const Discretisation *discretisation, const FlowSettings *flow,
                          double *averages) {
    average_states(discretisation, flow, sample_inflow, 0, averages);
}

double *flow_sources(const Discretisation *discretisation, const FlowSettings *flow) {
    if (!flow_has_sources(flow))
        return nullptr;
    int count = discretisation->geometry.dimension + 2;
    double *sources = NEW(double, (ptrdiff_t)discretisation->domain.owned_count *count);
#pragma omp parallel for
    for (local_index cell = 0; cell < discretisation->domain.owned_count; cell++) {
        double *own = sources + (ptrdiff_t)cell * count;
        cell_average(discretisation, flow, sample_source, count, 0, cell, own);
        for (int variable = 0; variable < count; variable++)
            own[variable] *= discretisation->geometry.shapes[cell].volume;
    }
    return sources;
}

static bool row_is_finite(const double *rows, local_index row, int width) {
    bool finite = true;
    for (int at = 0; rows && at < width; at++)
        finite = finite && isfinite(rows[(ptrdiff_t)row * width + at]);
    return finite;
}

bool flow_check_formulas(const Discretisation *discretisation, const FlowSettings *flow,
                         const double *averages, const double *sources, Error *error) {
    if (!flow->formulas)
        return true;
    const Domain *domain = &discretisation->domain;
    int count = discretisation->geometry.dimension + 2;
    // The cell of lowest id, so that the message does not depend on the ranks.
    int64_t own_first = INT64_MAX;
    local_index culprit = NO_CELL;
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        int64_t id = mesh_cell(&domain->mesh, cell)->id;
        if (id < own_first && !(row_is_finite(averages, cell, count + flow->scalars) &&
                                row_is_finite(sources, cell, count))) {
            own_first = id;
            culprit = cell;
        }
    }
    int64_t first = own_first;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT64_T, MPI_MIN, domain->comm);
    if (culprit != NO_CELL && own_first == first) {
        CellPoints points;
        find_points(discretisation, culprit, &points);
        for (size_t point = 0; point < points.count; point++)
            formulas_check_point(flow->formulas, points.positions[point], error);
        const double *at = points.positions[0].at;
        error_set(error, STATUS_BAD_INPUT,
                  "the initial state or the source overflows in cell %lld at (%g, %g, %g)",
                  (long long)first, at[0], at[1], at[2]);
    }
    return all_succeeded(domain->comm, error);
}
