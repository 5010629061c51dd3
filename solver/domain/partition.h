// Gives each rank a compact, connected part of the mesh.
#pragma once

#include "solver/base/error.h"
#include "solver/base/hash.h"
#include "solver/domain/domain.h"
#include "solver/domain/partition_limits.h"
#include "solver/mesh/mesh.h"

// Collective. Takes a mesh as mesh_load leaves it and moves its cells to their ranks. Every side
// then knows its neighbour's rank, and cells that are close in space are close in the list. `costs`
// is [cells], in any unit; with null they are guessed from the cells' shapes.
bool mesh_partition(MPI_Comm comm, Mesh *mesh, PartitionMethod method, const double *costs,
                    Error *error);

// Whether the graph partitioner is used, and so the costs.
bool partition_is_weighted(const Mesh *mesh, int parts);

// Collective. The choice alone, for any number of parts: fills owners[cells] and moves nothing.
// The cut is repeatable, but depends on the number of processes as well as that of parts.
bool partition_choose(MPI_Comm comm, const Mesh *mesh, int parts, const double *costs, int *owners,
                      Error *error);

// Collective. Of which cells share a rank, whichever rank that is.
Hash partition_hash(const Domain *domain);
