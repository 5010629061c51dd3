// Reads or generates a mesh, in parallel.
#pragma once

#include "solver/base/error.h"
#include "solver/mesh/mesh.h"
#include "solver/mesh/source.h"

// Collective; all ranks agree on the error. Rank r gets the cells whose ids run from
// share_start(global_cells, ranks, r), in order, with sides connected and facing outwards.
bool mesh_load(MPI_Comm comm, const MeshSource *source, Mesh *mesh, Error *error);

// Whether the mesh is periodic along exactly the axes that are set in axes[3].
bool mesh_has_periodic_axes(const Mesh *mesh, const bool *axes);
