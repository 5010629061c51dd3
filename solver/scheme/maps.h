// The maps from the unit square to a face and from the unit cube to a cell. Set-up and kernels
// both use them, so that fluxes, moments and averages see the same warped geometry.
#pragma once

#include "solver/base/simd.h"
#include "solver/scheme/terms.h"

// A face is origin + s along_s + t along_t + s t twist. A triangle has no twist, and an edge
// of a 2D mesh has unit depth along t.
enum { PATCH_ORIGIN, PATCH_ALONG_S, PATCH_ALONG_T, PATCH_TWIST, PATCH_VECTORS };

// Any cell is a hexahedron with some corners merged. Corner i sits at (i & 1, i >> 1 & 1, i >> 2).
enum { BRICK_CORNERS = 8 };

INLINE void cross(const real a[3], const real b[3], real product[3]) {
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            fused(a[(axis + 1) % 3], b[(axis + 2) % 3], -(a[(axis + 2) % 3] * b[(axis + 1) % 3]));
}

// `patch` is [PATCH_VECTORS][SPACE]. `normal` has the length of the area element.
INLINE void patch_point(int dimension, const real *patch, double s, double t, real *position,
                        real *normal) {
    if (dimension == 2) {
        UNROLLED
        for (int axis = 0; axis < 2; axis++)
            position[axis] = fused(splat(s), patch[PATCH_ALONG_S * SPACE + axis],
                                   patch[PATCH_ORIGIN * SPACE + axis]);
        normal[0] = patch[PATCH_ALONG_S * SPACE + 1];
        normal[1] = -patch[PATCH_ALONG_S * SPACE + 0];
        return;
    }
    real along_s[SPACE];
    real along_t[SPACE];
    UNROLLED
    for (int axis = 0; axis < SPACE; axis++) {
        real twist = patch[PATCH_TWIST * SPACE + axis];
        along_s[axis] = fused(splat(t), twist, patch[PATCH_ALONG_S * SPACE + axis]);
        along_t[axis] = fused(splat(s), twist, patch[PATCH_ALONG_T * SPACE + axis]);
        position[axis] = fused(splat(s), along_s[axis],
                               fused(splat(t), patch[PATCH_ALONG_T * SPACE + axis],
                                     patch[PATCH_ORIGIN * SPACE + axis]));
    }
    cross(along_s, along_t, normal);
}

// `corners` is [BRICK_CORNERS][SPACE]. Returns the volume element.
INLINE real brick_point(const real *corners, double r, double s, double t, real position[SPACE]) {
    real along[3][SPACE];
    UNROLLED
    for (int axis = 0; axis < SPACE; axis++) {
        real edge[4];
        real on_edge[4];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            real start = corners[2 * i * SPACE + axis];
            edge[i] = corners[(2 * i + 1) * SPACE + axis] - start;
            on_edge[i] = fused(splat(r), edge[i], start);
        }
        real low_r = fused(splat(s), edge[1] - edge[0], edge[0]);
        real high_r = fused(splat(s), edge[3] - edge[2], edge[2]);
        real low_s = on_edge[1] - on_edge[0];
        real high_s = on_edge[3] - on_edge[2];
        real low = fused(splat(s), low_s, on_edge[0]);
        along[0][axis] = fused(splat(t), high_r - low_r, low_r);
        along[1][axis] = fused(splat(t), high_s - low_s, low_s);
        along[2][axis] = fused(splat(s), high_s, on_edge[2]) - low;
        position[axis] = fused(splat(t), along[2][axis], low);
    }
    real normal[SPACE];
    cross(along[0], along[1], normal);
    return dot(normal, along[2], SPACE);
}

// A symmetric matrix times a vector.
INLINE void transform(int dimension, const real matrix[SYMMETRIC_ENTRIES], const real *vector,
                      real *product) {
    UNROLLED
    for (int row = 0; row < dimension; row++) {
        product[row] = matrix[symmetric_index(row, 0)] * vector[0];
        UNROLLED
        for (int column = 1; column < dimension; column++)
            product[row] =
                fused(matrix[symmetric_index(row, column)], vector[column], product[row]);
    }
}

INLINE void monomials_in(int dimension, const real position[SPACE], int terms, real *values) {
    values[0] = splat(1);
    int most = TERM_COUNT(dimension, MAX_DEGREE);
    UNROLLED
    for (int term = 1; term < most; term++) {
        int axis = term_axis(dimension, term);
        if (term < terms)
            values[term] = values[term_raised(dimension, term, axis, -1)] * position[axis];
    }
}

// values[term] for each of the first `terms` monomials.
INLINE void monomials(int dimension, const real position[SPACE], int terms, real *values) {
    if (dimension == 2)
        monomials_in(2, position, terms, values);
    else
        monomials_in(3, position, terms, values);
}
