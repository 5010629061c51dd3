// The flow as users read it, from cell averages and polynomials.
#pragma once

#include "solver/simulation/simulation.h"

// Collective. Does what simulation_evaluate does, but leaves no trace in the timers or in the
// limiter's counts.
void observe(Simulation *simulation, bool integrate);

// Only doubles, so that it can be a row of a table.
typedef struct {
    double density;
    Vector3 velocity;
    double pressure;
    double temperature; // over the free stream's
    double mach, pressure_coefficient;
    double scalars[MAX_SCALARS]; // fractions; those past the case's count are 0
} FlowValues;

enum { FLOW_VALUES = sizeof(FlowValues) / sizeof(double) };

// How many of them, from the first, the case has.
static inline int flow_value_count(const Simulation *simulation) {
    return FLOW_VALUES - MAX_SCALARS + simulation->flow.scalars;
}

const char *flow_value_name(int index);

// `conserved` is [variables].
FlowValues flow_values(const Simulation *simulation, const double *conserved);

// In characteristic variables a cell has a polynomial for each side. This leaves their mean as the
// first of each record of `polynomials`, which transfer_out has filled.
void merge_polynomials(const Simulation *simulation, const Transfer *polynomials);

// The polynomial of the owned cells[i] at points[i], as observe left it. Release with free().
FlowValues *sample_flow(const Simulation *simulation, local_index count, const local_index *cells,
                        const Vector3 *points);

// Of the free stream.
static inline double dynamic_pressure(const FlowSettings *flow) {
    return flow->density * flow->speed * flow->speed / 2;
}
