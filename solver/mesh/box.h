// The built-in box generator.
#pragma once

#include "solver/base/error.h"
#include "solver/mesh/raw.h"
#include "solver/mesh/source.h"

// The largest jitter, and the longest move of any node, in brick edges. The thinnest tetrahedron
// on a brick's corners is 0.577 edges wide, so moves below half of that cannot flatten it.
#define BOX_MAX_JITTER 0.25

// Collective. Each rank generates a share of the bricks and of the nodes.
bool box_generate(MPI_Comm comm, const BoxSpec *spec, RawMesh *raw, Error *error);
