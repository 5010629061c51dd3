// Lockstep's own mesh file, in HDF5, which docs/meshes.md describes. It holds finished cells, so
// each rank reads its share and nothing else. All calls are collective, and ranks agree on errors.
#pragma once

#include "solver/base/error.h"
#include "solver/mesh/mesh.h"

bool is_stored_mesh(MPI_Comm comm, const char *path);
bool stored_mesh_read(MPI_Comm comm, const char *path, Mesh *mesh, Error *error);

// Takes a mesh as mesh_load leaves it, and replaces whatever is at `path`.
bool stored_mesh_write(MPI_Comm comm, const Mesh *mesh, const char *path, Error *error);
// About the size of the file.
size_t stored_mesh_bytes(MPI_Comm comm, const Mesh *mesh);
