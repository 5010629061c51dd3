// A Gaussian vortex in radial equilibrium, with its axis along z, carried by a uniform stream
// through a periodic box of side 2 pi. Its swirl at the sides of the box is below 1e-8.
#include "solver/base/portable_math.h"
#include "solver/case/flow.h"

static constexpr double RADIUS = 0.5;
static constexpr double STRENGTH = 0.5; // the peak swirl is exp(-1/2) of this

static FlowState state(const FlowSettings *settings, Vector3 position, double time) {
    const Vector3 stream = {{0.8, 0.6, 0}};
    double travel = settings->speed * time;
    double offset[2]; // from the nearest image of the axis, in radii
    for (int axis = 0; axis < 2; axis++)
        offset[axis] =
            remainder(position.at[axis] - PI - stream.at[axis] * travel, 2 * PI) / RADIUS;
    double swirl = STRENGTH * portable_exp(-(offset[0] * offset[0] + offset[1] * offset[1]) / 2);
    double swirl_mach = swirl * settings->mach;
    double temperature = 1 - (settings->gamma - 1) / 2 * swirl_mach * swirl_mach;
    double density = portable_pow(temperature, 1 / (settings->gamma - 1));
    Vector3 velocity = vector_add(stream, (Vector3){{-swirl * offset[1], swirl * offset[0], 0}});
    return (FlowState){.density = settings->density * density,
                       .velocity = vector_scale(settings->speed, velocity),
                       .pressure = density * temperature * reference_pressure(settings)};
}

const Flow ISENTROPIC_VORTEX = {.name = "isentropic-vortex", .state = state, .solves_euler = true};
