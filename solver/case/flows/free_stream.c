// The free stream everywhere: an impulsive start.
#include "solver/base/portable_math.h"
#include "solver/case/flow.h"

static int up_axis(const FlowSettings *settings) {
    return settings->up == UP_Y ? 1 : 2;
}

static Vector3 unit(Vector3 vector) {
    return vector_scale(1 / vector_length(vector), vector);
}

Vector3 stream_direction(const FlowSettings *settings) {
    const double *given = settings->direction;
    SinCos turn = portable_sincos(settings->incidence * (PI / 180));
    int up = up_axis(settings);
    Vector3 direction = {{given[0], given[1], given[2]}};
    direction.at[0] = turn.cos * given[0] - turn.sin * given[up];
    direction.at[up] = turn.sin * given[0] + turn.cos * given[up];
    return unit(direction);
}

Vector3 lift_direction(const FlowSettings *settings) {
    Vector3 stream = stream_direction(settings);
    int up = up_axis(settings);
    if (stream.at[0] == 0 && stream.at[up] == 0)
        stream.at[0] = 1;
    Vector3 lift = {{-stream.at[up]}};
    lift.at[up] = stream.at[0];
    return unit(lift);
}

FlowState free_stream(const FlowSettings *settings) {
    return (FlowState){.density = settings->density,
                       .velocity = vector_scale(settings->speed, stream_direction(settings)),
                       .pressure = reference_pressure(settings)};
}

static FlowState state(const FlowSettings *settings, Vector3, double) {
    return free_stream(settings);
}

const Flow FREE_STREAM = {.name = "free-stream", .state = state};
