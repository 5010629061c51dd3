// The compressible Taylor-Green vortex at uniform temperature, in a periodic box of side 2 pi
// (Lusher and Sandham, AIAA Journal 59, 2021).
#include "solver/base/portable_math.h"
#include "solver/case/flow.h"

static double double_angle_cosine(SinCos angle) {
    return (angle.cos - angle.sin) * (angle.cos + angle.sin);
}

static FlowState state(const FlowSettings *settings, Vector3 position, double) {
    SinCos x = portable_sincos(position.at[0]);
    SinCos y = portable_sincos(position.at[1]);
    SinCos z = portable_sincos(position.at[2]);
    double mean = reference_pressure(settings);
    double momentum_flux = settings->density * settings->speed * settings->speed;
    double pressure = mean + momentum_flux * (double_angle_cosine(x) + double_angle_cosine(y)) *
                                 (2 + double_angle_cosine(z)) / 16;
    Vector3 velocity = {{x.sin * y.cos * z.cos, -x.cos * y.sin * z.cos, 0}};
    return (FlowState){.density = settings->density * pressure / mean,
                       .velocity = vector_scale(settings->speed, velocity),
                       .pressure = pressure};
}

const Flow TAYLOR_GREEN = {.name = "taylor-green", .state = state};
