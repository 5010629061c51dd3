// Finds the cells that hold given points. The choice does not depend on the partition.
#pragma once

#include "solver/scheme/discretisation.h"

enum { ON_ANOTHER_RANK = -2 };

// Collective. For each point an owned cell, ON_ANOTHER_RANK, or NO_CELL if it lies outside the
// mesh. Release with free().
local_index *locate_points(const Discretisation *discretisation, int count, const Vector3 *points);
