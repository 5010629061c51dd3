// Sorts records across ranks by a global key, so that a file does not depend on the partition.
// Each rank ends up with one stretch of the sorted whole. All calls are collective.
#pragma once

#include "solver/base/collective.h"
#include "solver/mesh/mesh.h"

typedef struct {
    Route route;
    size_t count; // of records in this rank's stretch
    int *arrival; // [count] place of each among those that the route delivers
} Ordering;

// `keys` is [count], none negative. Equal keys meet on one rank, and keep the order of their ranks
// and, within a rank, their own.
Ordering ordering_create(MPI_Comm comm, size_t count, const global_index *keys);
// Of the first `count` cells, by global id.
Ordering ordering_of_cells(MPI_Comm comm, const Mesh *mesh, local_index count);
// From one record for each key to this rank's stretch, and the reverse. Release with free().
void *ordering_apply(const Ordering *ordering, const void *records, size_t size);
void *ordering_undo(const Ordering *ordering, const void *sorted, size_t size);
void ordering_free(Ordering *ordering);

// The sum of `count` over the lower ranks.
global_index count_before(MPI_Comm comm, size_t count);
