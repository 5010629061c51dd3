// OpenFOAM's polyMesh: a folder with points, faces, owner, neighbour and boundary.
#pragma once

#include "solver/mesh/raw.h"

// The folder that `path` is, or that the case at `path` holds; or null. Release with free().
char *poly_mesh_at(const char *path);

// Keeps this rank's share. A cell's sides will be in the order of their faces.
bool poly_mesh_read(MPI_Comm comm, const char *folder, RawMesh *raw, Error *error);

// Calls `visit` with each face in turn. `cells[1]` is NO_CELL on a patch.
typedef void FaceVisitor(global_index face, const global_index cells[2], void *context);
bool poly_mesh_visit_faces(const char *folder, FaceVisitor *visit, void *context, Error *error);
