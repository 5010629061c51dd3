// A density pattern that varies along every axis of the mesh, carried by a uniform stream.
#include "solver/base/portable_math.h"
#include "solver/case/flow.h"

static FlowState state(const FlowSettings *settings, Vector3 position, double time) {
    Vector3 velocity = vector_scale(settings->speed, (Vector3){{6.0 / 7, 3.0 / 7, 2.0 / 7}});
    double wave = 0.2;
    for (int axis = 0; axis < (settings->is_2d ? 2 : 3); axis++)
        wave *= portable_sincos(position.at[axis] - velocity.at[axis] * time).sin;
    return (FlowState){.density = settings->density * (1 + wave),
                       .velocity = velocity,
                       .pressure = reference_pressure(settings)};
}

const Flow DENSITY_WAVE = {.name = "density-wave", .state = state, .solves_euler = true};
