// The order of a rank's cells, which decides how often a gathered neighbour is in cache.
#pragma once

#include "solver/mesh/mesh.h"

typedef struct {
    Vector3 centre;
    size_t record;
} Place;

// Reorders a list by halving it along its longest extent, again and again. Every aligned run of a
// power of two places is then compact, however strongly they are graded.
void order_places(Place *places, local_index count);

// The same for the cell list.
void order_for_locality(Mesh *mesh);
