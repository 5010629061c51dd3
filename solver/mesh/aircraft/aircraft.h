// The generator of half aircraft in a wind tunnel. x runs aft, y along the span and z up.
#pragma once

#include "solver/mesh/raw.h"
#include "solver/mesh/source.h"

// Fewer could not give each part of the wing its own cells.
enum { AIRCRAFT_MIN_CELLS = 4000 };

// Collective. `cells` is approximate.
bool aircraft_generate(MPI_Comm comm, GeneratedGeometry geometry, int64_t cells, RawMesh *raw,
                       Error *error);
