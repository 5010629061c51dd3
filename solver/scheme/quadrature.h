// Quadrature on faces and cells.
#pragma once

#include "solver/mesh/shape.h"

enum {
    MAX_GAUSS_POINTS = 5,
    MAX_FACE_POINTS = 16,
    MAX_VOLUME_POINTS = MAX_GAUSS_POINTS * MAX_GAUSS_POINTS * MAX_GAUSS_POINTS,
};

// Gauss-Legendre on [0, 1].
typedef struct {
    int count;
    double at[MAX_GAUSS_POINTS], weight[MAX_GAUSS_POINTS];
} LineRule;

LineRule gauss_rule(int count);

// Points (s, t) of the unit square, of its half below the diagonal s + t = 1, or of its side t = 0.
typedef struct {
    int count;
    double s[MAX_FACE_POINTS], t[MAX_FACE_POINTS], weight[MAX_FACE_POINTS];
} FaceRule;

typedef enum { FACE_EDGE, FACE_TRIANGLE, FACE_QUADRILATERAL, FACE_SHAPES } FaceShape;

// Exact to `degree`, with positive weights.
FaceRule face_rule(FaceShape shape, int degree);

// Points (r, s, t) of the unit cube, which cell_brick maps onto a cell; in 2D, of its side t = 0.
typedef struct {
    int count;
    double at[MAX_VOLUME_POINTS][3], weight[MAX_VOLUME_POINTS];
} VolumeRule;

// Gauss's rule with `count` points along each axis.
VolumeRule product_rule(int dimension, int count);

// For the history of a scheme of this degree, with few points and positive weights. It is exact to
// degree 2 for degrees 1 and 2, to 4 for 3, and to 5 above; on pyramids, to 3. For degree 0 it has
// no points: the centroid serves.
VolumeRule history_rule(Shape shape, int degree);
