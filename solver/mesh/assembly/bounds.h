// Boxes along the axes, and a search for those that intersect among the boxes of all ranks.
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "solver/base/vector3.h"

typedef struct {
    Vector3 lowest, highest;
} Bounds;

#define EMPTY_BOUNDS                                                                               \
    ((Bounds){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}})

static inline void bounds_include(Bounds *bounds, Vector3 point) {
    for (int axis = 0; axis < 3; axis++) {
        double at = point.at[axis];
        bounds->lowest.at[axis] = at < bounds->lowest.at[axis] ? at : bounds->lowest.at[axis];
        bounds->highest.at[axis] = at > bounds->highest.at[axis] ? at : bounds->highest.at[axis];
    }
}

static inline Bounds bounds_widened(Bounds bounds, double margin) {
    Vector3 step = {{margin, margin, margin}};
    return (Bounds){vector_subtract(bounds.lowest, step), vector_add(bounds.highest, step)};
}

// Collective.
Bounds bounds_of_all_ranks(MPI_Comm comm, Bounds bounds);

// Collective. `records` is [count] of `size` bytes, each starting with its Bounds. Every two that
// intersect meet once, on some rank and in either order.
typedef void Meet(const void *first, const void *second, void *context);
void meet_intersecting(MPI_Comm comm, size_t count, const void *records, size_t size, Meet *meet,
                       void *context);
