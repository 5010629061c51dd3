#include "solver/simulation/sample.h"

#include "solver/base/memory.h"
#include "solver/case/formula/formulas.h"

const char *flow_value_name(int index) {
    static const char *const NAMES[FLOW_VALUES - MAX_SCALARS] = {
        "density",  "velocity_x",  "velocity_y", "velocity_z",
        "pressure", "temperature", "mach",       "cp"};
    return index < (int)COUNT_OF(NAMES) ? NAMES[index] : scalar_name(index - (int)COUNT_OF(NAMES));
}

void observe(Simulation *simulation, bool integrate) {
    const Mirror *events = &simulation->events;
    device_copy(simulation->events_aside.device, events->device, events->bytes);
    simulation->timer.paused = true;
    simulation_evaluate(simulation, integrate);
    simulation->timer.paused = false;
    device_copy(events->device, simulation->events_aside.device, events->bytes);
}

FlowValues flow_values(const Simulation *simulation, const double *conserved) {
    const FlowSettings *flow = &simulation->flow;
    FlowValues values = {.density = conserved[0]};
    for (int axis = 0; axis < simulation->dimension; axis++)
        values.velocity.at[axis] = conserved[1 + axis] / values.density;
    double speed_squared = vector_dot(values.velocity, values.velocity);
    double energy = conserved[simulation->dimension + 1];
    values.pressure = (flow->gamma - 1) * (energy - values.density * speed_squared / 2);
    double ambient = reference_pressure(flow);
    values.temperature = values.pressure / values.density * (flow->density / ambient);
    values.mach = sqrt(speed_squared * values.density / (flow->gamma * values.pressure));
    values.pressure_coefficient = (values.pressure - ambient) / dynamic_pressure(flow);
    for (int scalar = 0; scalar < flow->scalars; scalar++)
        values.scalars[scalar] = conserved[simulation->dimension + 2 + scalar] / values.density;
    return values;
}

void merge_polynomials(const Simulation *simulation, const Transfer *polynomials) {
    if (simulation->sizes.flow_sheets == 1)
        return;
    const local_index *cells = polynomials->cells.host;
    int width = sheet_width(RECORD_POLYNOMIAL, simulation->sizes);
    for (local_index i = 0; i < polynomials->count; i++) {
        double *first = (double *)polynomials->values.host + (ptrdiff_t)i * polynomials->width;
        int sides = domain_side_count(&simulation->discretisation.domain, cells[i]);
        for (int entry = 0; entry < width; entry++) {
            for (int side = 1; side < sides; side++)
                first[entry] += first[side * width + entry];
            first[entry] /= sides;
        }
    }
}

// Takes the cell's RECORD_POLYNOMIAL and RECORD_STATE.
static FlowValues evaluate(const Simulation *simulation, local_index cell, const double *polynomial,
                           const double *averages, Vector3 point) {
    const Geometry *geometry = &simulation->discretisation.geometry;
    Sizes sizes = simulation->sizes;
    Vector3 in_frame = symmetric_times(&geometry->shapes[cell].to_frame,
                                       vector_subtract(point, geometry->centroids[cell]));
    double conserved[SPACE + 2 + MAX_SCALARS] = {};
    for (int term = 0; term < sizes.terms; term++) {
        double monomial = 1;
        for (int axis = 0; axis < simulation->dimension; axis++)
            for (int power = 0; power < term_exponent(simulation->dimension, term, axis); power++)
                monomial *= in_frame.at[axis];
        for (int variable = 0; variable < simulation->variables; variable++) {
            int skipped =
                variable < sizes.variables ? 0 : (sizes.flow_sheets - 1) * sizes.variables;
            conserved[variable] += polynomial[(skipped + variable) * sizes.terms + term] * monomial;
        }
    }
    // A scalar's polynomial leaves out the cell's own fraction times the density.
    for (int variable = sizes.variables; variable < simulation->variables; variable++)
        conserved[variable] += averages[variable] / averages[0] * conserved[0];
    return flow_values(simulation, conserved);
}

FlowValues *sample_flow(const Simulation *simulation, local_index count, const local_index *cells,
                        const Vector3 *points) {
    Transfer polynomials = transfer_create(RECORD_POLYNOMIAL, simulation->sizes, count, cells);
    Transfer states = transfer_create(RECORD_STATE, simulation->sizes, count, cells);
    transfer_out(simulation->store, &polynomials);
    transfer_out(simulation->store, &states);
    merge_polynomials(simulation, &polynomials);
    const double *polynomial = polynomials.values.host;
    const double *state = states.values.host;
    FlowValues *values = NEW(FlowValues, count);
    for (local_index i = 0; i < count; i++, polynomial += polynomials.width, state += states.width)
        values[i] = evaluate(simulation, cells[i], polynomial, state, points[i]);
    transfer_free(&states);
    transfer_free(&polynomials);
    return values;
}
