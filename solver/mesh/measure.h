// Sizes of cells and sides. A side is the fan of triangles round the mean of its vertices, which
// for a quadrilateral gives the same area vector and volume as the bilinear surface.
#pragma once

#include "solver/mesh/mesh.h"

typedef struct {
    double shortest, longest;
} EdgeRange;

// Means of the corners and of the vertices, not centroids.
Vector3 cell_middle(const MeshCell *cell);
Vector3 side_middle(const MeshCell *cell, const MeshSide *side);

// Points out of the cell. In 2D its length is that of the edge.
Vector3 side_area_vector(const MeshCell *cell, const MeshSide *side);
// The area in 2D. Negative if the sides face inwards.
double cell_volume(const MeshCell *cell);
EdgeRange cell_edge_range(const MeshCell *cell);

// A side of a 2D cell is one edge; other sides are closed loops.
static inline int side_edge_count(int vertex_count) {
    return vertex_count == 2 ? 1 : vertex_count;
}

static inline int next_vertex(int vertex, int vertex_count) {
    return vertex + 1 < vertex_count ? vertex + 1 : 0;
}

// Turns the side to face the other way.
void side_reverse(MeshCell *cell, const MeshSide *side);
