#include "solver/case/flow.h"

#include "solver/base/index.h"
#include "solver/case/formula/formulas.h"

extern const Flow TAYLOR_GREEN, UNIFORM_FLOW, DENSITY_WAVE, ISENTROPIC_VORTEX, SOD_TUBE,
    MANUFACTURED_2D, MANUFACTURED_3D;

const Flow *const FLOWS[] = {&TAYLOR_GREEN,    &UNIFORM_FLOW,   &DENSITY_WAVE, &ISENTROPIC_VORTEX,
                             &SOD_TUBE,        &FREE_STREAM,    &MOVING_SHOCK, &FORMULA_FLOW,
                             &MANUFACTURED_2D, &MANUFACTURED_3D};
const size_t FLOW_COUNT = COUNT_OF(FLOWS);

void flow_states_at(const FlowSettings *settings, size_t count, const Vector3 *positions,
                    double time, FlowState *states) {
    for (size_t at = 0; at < count && settings->initial != &FORMULA_FLOW; at++)
        states[at] = settings->initial->state(settings, positions[at], time);
    if (settings->formulas)
        formulas_set_states(settings->formulas, count, positions, time, states);
}

void flow_gains_at(const FlowSettings *settings, size_t count, const Vector3 *positions,
                   Gains *gains) {
    if (formulas_have_sources(settings->formulas))
        formulas_set_gains(settings->formulas, count, positions, gains);
    else
        for (size_t at = 0; at < count; at++)
            settings->initial->source(settings, positions[at], gains[at].of);
}

bool flow_has_sources(const FlowSettings *settings) {
    return settings->initial->source || formulas_have_sources(settings->formulas);
}

bool flow_is_exact(const FlowSettings *settings) {
    return settings->exact ||
           (settings->initial->solves_euler && settings->equations == EQUATIONS_EULER &&
            !formulas_have_sources(settings->formulas));
}
