// Counts, extent and quality of a whole mesh. The same bits on every rank and for any rank count.
#pragma once

#include "solver/mesh/shape.h"

typedef struct {
    global_index shapes[SHAPE_COUNT]; // cells
    global_index faces;               // a periodic pair counts once
    global_index periodic_faces;      // pairs
    global_index *boundary_faces;     // [boundary_count]; release with free()
    double volume;                    // area in 2D
    Vector3 lowest, highest;
    double smallest_volume, largest_volume;
    double aspect_ratio; // the largest of a cell's longest edge over its shortest
    double warp;         // the farthest that a vertex is off its face's plane, over sqrt(area)
} MeshSummary;

// Collective.
MeshSummary mesh_summarise(MPI_Comm comm, const Mesh *mesh);
