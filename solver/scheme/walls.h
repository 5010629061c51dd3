// Distance to the nearest wall. Every rank holds all the walls' faces, in the same tree, so the
// answer does not depend on the partition.
#pragma once

#include "solver/domain/domain.h"

typedef struct Walls Walls;

// What the distance is taken to.
typedef enum { WALL_FACES, WALL_FACE_MIDDLES } WallParts;

// Collective. `solid` is [boundaries]. null if there are no walls.
Walls *walls_gather(const Domain *domain, const bool *solid, WallParts parts);
// Fastest for points that are close together.
void walls_distances(const Walls *walls, int count, const Vector3 *points, double *distances);
void walls_free(Walls *walls);

// The distances of the corners of some cells, each found once.
typedef struct CornerDistances CornerDistances;

// Of the cells from `first` on; empty if `walls` is null.
CornerDistances *corner_distances_find(const Walls *walls, const Mesh *mesh, local_index first);
double corner_distance(const CornerDistances *corners, Vector3 position);
void corner_distances_free(CornerDistances *corners);
