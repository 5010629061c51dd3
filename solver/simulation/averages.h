// Cell averages of a flow that is given as a function.
#pragma once

#include "solver/case/flow.h"
#include "solver/scheme/discretisation.h"

// `averages` is [owned cells][variables].
void flow_averages(const Discretisation *discretisation, const FlowSettings *flow, double time,
                   double *averages);

// The same at time 0, but with the scalars that are to enter each cell through an open boundary.
void flow_inflow_averages(const Discretisation *discretisation, const FlowSettings *flow,
                          double *averages);

// The flow's source, integrated over each cell: [owned cells][dimension + 2], or null if it has
// none. Release with free().
double *flow_sources(const Discretisation *discretisation, const FlowSettings *flow);

// Names any formula that spoilt averages of time 0, or sources, which may be null. Collective.
bool flow_check_formulas(const Discretisation *discretisation, const FlowSettings *flow,
                         const double *averages, const double *sources, Error *error);
