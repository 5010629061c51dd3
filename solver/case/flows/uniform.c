// A uniform stream at the free stream's speed, oblique to every axis.
#include "solver/case/flow.h"

static FlowState state(const FlowSettings *settings, Vector3, double) {
    const Vector3 direction = {{6.0 / 7, 3.0 / 7, 2.0 / 7}};
    return (FlowState){.density = settings->density,
                       .velocity = vector_scale(settings->speed, direction),
                       .pressure = reference_pressure(settings)};
}

const Flow UNIFORM_FLOW = {.name = "uniform", .state = state, .solves_euler = true};
