// The connected components of the mesh. Each one without a pressure boundary needs a reference cell
// of its own, or the matrix is singular.
#pragma once

#include "solver/coupled/volumes.h"

typedef struct {
    int count;                   // on all ranks, in the order of their first cells
    int *of_cell;                // [cells]
    global_index *first_ids;     // [count] the lowest cell id of each
    int closed_count;            // of regions where no boundary fixes the pressure
    local_index *reference_cell; // [count]; NO_CELL if the region is open or another rank has it
} MeshRegions;

// Collective. No region has a reference cell yet.
MeshRegions regions_find(const Volumes *volumes);
void regions_free(MeshRegions *regions);
