// Points and directions of the set-up. A 2D mesh keeps z at zero.
#pragma once

#include <math.h>

typedef struct {
    double at[3];
} Vector3;

static inline Vector3 vector_add(Vector3 a, Vector3 b) {
    return (Vector3){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline Vector3 vector_subtract(Vector3 a, Vector3 b) {
    return (Vector3){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline Vector3 vector_scale(double factor, Vector3 a) {
    return (Vector3){{factor * a.at[0], factor * a.at[1], factor * a.at[2]}};
}

static inline double vector_dot(Vector3 a, Vector3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline Vector3 vector_cross(Vector3 a, Vector3 b) {
    return (Vector3){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                      a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double vector_length(Vector3 a) {
    return sqrt(vector_dot(a, a));
}
