// UCNS3D's two Taylor-Green vortices. It measures all three coordinates from pi, which leaves the
// pressure as it is and reverses the velocity.
#include <math.h>

#include "solver/case/ucns3d_parts.h"

extern const Flow TAYLOR_GREEN;

static constexpr double SUPERSONIC_MACH = 1.25;
static constexpr double SUBSONIC_PRESSURE = 100;

static FlowState reversed_vortex(double gamma, double mach, Vector3 position) {
    FlowSettings unit = {.gamma = gamma, .mach = mach, .density = 1, .speed = 1, .length = 1};
    FlowState state = TAYLOR_GREEN.state(&unit, position, 0);
    state.velocity = vector_scale(-1, state.velocity);
    return state;
}

static FlowState supersonic(const FlowSettings *settings, Vector3 position, double) {
    return reversed_vortex(settings->gamma, SUPERSONIC_MACH, position);
}

// At uniform density, where the other is at uniform temperature.
static FlowState subsonic(const FlowSettings *settings, Vector3 position, double) {
    double mach = 1 / sqrt(settings->gamma * SUBSONIC_PRESSURE);
    FlowState state = reversed_vortex(settings->gamma, mach, position);
    state.density = 1;
    return state;
}

const Flow UCNS3D_SUPERSONIC_VORTEX = {.name = "ucns3d-supersonic-vortex", .state = supersonic};
const Flow UCNS3D_SUBSONIC_VORTEX = {.name = "ucns3d-subsonic-vortex", .state = subsonic};
