// The shape of each cell. Its polynomial lives in its own frame: coordinates about the centroid,
// stretched so that the cell has the second moments of a unit cube.
#pragma once

#include "solver/base/error.h"
#include "solver/domain/domain.h"
#include "solver/mesh/shape.h"
#include "solver/scheme/quadrature.h"
#include "solver/scheme/terms.h"
#include "solver/scheme/walls.h"

enum { MAX_CELL_FACE_POINTS = MAX_SIDES * MAX_FACE_POINTS };

typedef struct {
    double entry[SYMMETRIC_ENTRIES];
} Symmetric;

typedef struct {
    Symmetric to_frame, from_frame;
    double volume;
    double longest, shortest; // edges of the box that has the cell's second moments
} CellShape;

// A cell's distance from the walls, as a linear function.
typedef struct {
    double mean;
    Vector3 gradient;
} WallDistance;

typedef struct {
    int dimension, degree, terms;
    VolumeRule volume_rule, history_rules[SHAPE_POLYGON];
    FaceRule face_rules[FACE_SHAPES];
    local_index count;
    Vector3 *centroids; // [count]
    CellShape *shapes;  // [count]
    double *moments;    // [count][terms] mean of each monomial, in the cell's frame
    Walls *walls;
    WallDistance *wall_distances; // [count], if there are walls
    size_t wall_distance_capacity, centroid_capacity, shape_capacity, moment_capacity;
} Geometry;

// Refuses what the scheme cannot run on: polygons and polyhedra. `source` names the mesh in the
// message.
bool geometry_supports(const Mesh *mesh, const char *source, Error *error);

// Takes over `walls`, which may be null.
Geometry geometry_create(int dimension, int degree, Walls *walls);
// Measures the cells that the mesh has gained.
void geometry_extend(Geometry *geometry, const Mesh *mesh);
void geometry_free(Geometry *geometry);

Vector3 symmetric_times(const Symmetric *matrix, Vector3 vector);

// [terms]
static inline double *cell_moments(const Geometry *geometry, local_index cell) {
    return geometry->moments + (size_t)cell * (size_t)geometry->terms;
}

// reach[term] is each monomial's largest departure from its mean, over points in the cell's frame.
void basis_reach(const Geometry *geometry, local_index cell, int count, const Vector3 *points,
                 double *reach);

// From a cell's centroid to that of another cell's image.
static inline Vector3 image_offset(const Geometry *geometry, const Mesh *mesh, local_index cell,
                                   Link image) {
    Vector3 offset = vector_subtract(geometry->centroids[image.cell], geometry->centroids[cell]);
    bool shifted = image.shift[0] || image.shift[1] || image.shift[2];
    return shifted ? vector_add(offset, mesh_translation(mesh, image.shift)) : offset;
}

static inline FaceShape side_shape(const MeshSide *side) {
    return side->vertex_count == 2   ? FACE_EDGE
           : side->vertex_count == 3 ? FACE_TRIANGLE
                                     : FACE_QUADRILATERAL;
}

// [PATCH_VECTORS] vectors of a side, with its origin taken from `centre`.
void side_patch(const MeshCell *cell, const MeshSide *side, Vector3 centre, Vector3 *patch);

// [BRICK_CORNERS] corners, taken from `centre`.
void cell_brick(const MeshCell *cell, Vector3 centre, Vector3 *corners);

static inline int history_point_count(const VolumeRule *rule) {
    return rule->count > 0 ? rule->count : 1;
}

// These return the number of points. The first two give positions from `centre` or the centroid,
// and weights that sum to the volume; the last gives the points of all sides, in the cell's frame.
int cell_volume_points(const Geometry *geometry, const MeshCell *cell, Vector3 centre,
                       Vector3 *positions, double *weights);
int cell_history_points(const Geometry *geometry, const Mesh *mesh, local_index index,
                        Vector3 *positions, double *weights);
int cell_face_points(const Geometry *geometry, const Mesh *mesh, local_index index,
                     Vector3 *positions);
