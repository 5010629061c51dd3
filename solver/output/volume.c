#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"
#include "solver/output/fields.h"
#include "solver/simulation/sample.h"

typedef struct {
    double q_criterion;
    FlowValues flow; // a record ends after the scalars that the case has
} CellValues;

void fields_add(FieldList *list, size_t count, const Field *fields) {
    for (size_t at = 0; at < count; at++)
        list->of[list->count++] = fields[at];
}

void fields_add_scalars(FieldList *list, int count, Field first, const char *suffix,
                        size_t stride) {
    for (int scalar = 0; scalar < count; scalar++) {
        char *name = list->names[list->count];
        snprintf(name, sizeof list->names[0], "%s%s%s", first.name, scalar_name(scalar), suffix);
        Field field = first;
        field.name = name;
        field.offset += (size_t)scalar * stride;
        fields_add(list, 1, &field);
    }
}

// At the centroid, where only the linear terms have a slope.
static Vector3 gradient(const Simulation *simulation, local_index cell, const double *polynomial,
                        int variable) {
    const Geometry *geometry = &simulation->discretisation.geometry;
    Vector3 in_frame = {};
    for (int axis = 0; axis < simulation->dimension && geometry->degree > 0; axis++)
        in_frame.at[axis] = polynomial[variable * geometry->terms + 1 + axis];
    return symmetric_times(&geometry->shapes[cell].to_frame, in_frame);
}

// Half of rotation squared less strain squared.
static double q_criterion(const Simulation *simulation, local_index cell, const double *polynomial,
                          const FlowValues *flow) {
    Vector3 of_density = gradient(simulation, cell, polynomial, 0);
    Vector3 of_velocity[SPACE] = {};
    for (int axis = 0; axis < simulation->dimension; axis++)
        of_velocity[axis] = vector_scale(
            1 / flow->density, vector_subtract(gradient(simulation, cell, polynomial, 1 + axis),
                                               vector_scale(flow->velocity.at[axis], of_density)));
    double sum = 0;
    for (int i = 0; i < simulation->dimension; i++)
        for (int j = 0; j < simulation->dimension; j++)
            sum += of_velocity[i].at[j] * of_velocity[j].at[i];
    return -sum / 2;
}

static size_t value_bytes(const Simulation *simulation) {
    return offsetof(CellValues, flow) + (size_t)flow_value_count(simulation) * sizeof(double);
}

static void *sorted_values(Simulation *simulation, const Ordering *ordering) {
    local_index count = simulation->discretisation.domain.owned_count;
    Transfer polynomials = transfer_create(RECORD_POLYNOMIAL, simulation->sizes, count, nullptr);
    transfer_out(simulation->store, &polynomials);
    merge_polynomials(simulation, &polynomials);
    const double *polynomial = polynomials.values.host;
    const double *state = simulation_fetch_state(simulation);
    size_t bytes = value_bytes(simulation);
    char *own = allocate((size_t)count, bytes);
    for (local_index cell = 0; cell < count; cell++) {
        CellValues values = {.flow = flow_values(simulation, state)};
        values.q_criterion = q_criterion(simulation, cell, polynomial, &values.flow);
        memcpy(own + (size_t)cell * bytes, &values, bytes);
        state += simulation->variables;
        polynomial += polynomials.width;
    }
    transfer_free(&polynomials);
    void *sorted = ordering_apply(ordering, own, bytes);
    free(own);
    return sorted;
}

Element *sorted_elements(const Domain *domain, const Ordering *ordering) {
    Element *own = NEW(Element, domain->owned_count);
    for (local_index cell = 0; cell < domain->owned_count; cell++)
        own[cell] = cell_element(mesh_cell(&domain->mesh, cell));
    Element *sorted = ordering_apply(ordering, own, sizeof *own);
    free(own);
    return sorted;
}

bool volume_write(Series *series, Simulation *simulation, const TimeAverages *averages,
                  Error *error) {
    const Ordering *ordering = &simulation->cell_order;
    void *values = sorted_values(simulation, ordering);
    Element *elements = series_needs_elements(series)
                            ? sorted_elements(&simulation->discretisation.domain, ordering)
                            : nullptr;
    size_t bytes = statistics_bytes(simulation);
    const void *own = averages_fetch(averages);
    void *means = own ? ordering_apply(ordering, own, bytes) : nullptr;
    const Field of_gas[] = {
        FIELD_OF("density", CellValues, values, flow.density),
        FIELD_OF("velocity", CellValues, values, flow.velocity),
        FIELD_OF("pressure", CellValues, values, flow.pressure),
        FIELD_OF("temperature", CellValues, values, flow.temperature),
        FIELD_OF("mach", CellValues, values, flow.mach),
        FIELD_OF("q_criterion", CellValues, values, q_criterion),
        FIELD_OF("mean_density", CellStatistics, means, density),
        FIELD_OF("mean_velocity", CellStatistics, means, velocity),
        FIELD_OF("mean_pressure", CellStatistics, means, pressure),
        FIELD_OF("velocity_covariance", CellStatistics, means, velocity_covariance),
        FIELD_OF("pressure_variance", CellStatistics, means, pressure_variance),
    };
    FieldList fields = {};
    int scalars = simulation->flow.scalars;
    fields_add(&fields, COUNT_OF(of_gas), of_gas);
    fields_add_scalars(&fields, scalars, (Field)FIELD_OF("", CellValues, values, flow.scalars[0]),
                       "", sizeof(double));
    fields_add_scalars(&fields, scalars,
                       (Field)FIELD_OF("mean_", CellStatistics, means, scalars[0].mean), "",
                       sizeof(ScalarStatistics));
    fields_add_scalars(&fields, scalars,
                       (Field)FIELD_OF("", CellStatistics, means, scalars[0].variance), "_variance",
                       sizeof(ScalarStatistics));
    for (size_t at = 0; at < fields.count; at++) // the rows grow with the scalars
        fields.of[at].record_size =
            fields.of[at].records == means ? bytes : value_bytes(simulation);
    Grid grid = {ordering->count, fields.count, elements, fields.of, nullptr};
    bool written = series_add(series, &grid, simulation->steps, series_time(simulation), error);
    free(means);
    free(elements);
    free(values);
    return written;
}
