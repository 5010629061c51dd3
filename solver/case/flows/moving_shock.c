// A plane shock that runs into gas at rest, at the free stream's density and pressure.
#include "solver/case/flow.h"

// The Rankine-Hugoniot conditions.
PlaneShock plane_shock(const FlowSettings *settings) {
    double gamma = settings->gamma;
    double squared = settings->shock.mach * settings->shock.mach;
    double pressure = reference_pressure(settings);
    double speed = settings->shock.mach * sqrt(gamma * pressure / settings->density);
    double compression = (gamma + 1) * squared / ((gamma - 1) * squared + 2);
    Vector3 normal =
        vector_scale(1 / vector_length(settings->shock.normal), settings->shock.normal);
    return (PlaneShock){
        .normal = normal,
        .start = vector_dot(normal, settings->shock.point),
        .speed = speed,
        .ahead = {.density = settings->density, .pressure = pressure},
        .behind = {.density = compression * settings->density,
                   .velocity = vector_scale(speed * (1 - 1 / compression), normal),
                   .pressure = pressure * (2 * gamma * squared - (gamma - 1)) / (gamma + 1)}};
}

static FlowState state(const FlowSettings *settings, Vector3 position, double time) {
    PlaneShock shock = plane_shock(settings);
    return vector_dot(shock.normal, position) > shock.start + shock.speed * time ? shock.ahead
                                                                                 : shock.behind;
}

const Flow MOVING_SHOCK = {.name = "moving-shock", .state = state};
