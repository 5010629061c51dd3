// Reduces the translations of a mesh's periodic pairings to at most three independent periods.
#pragma once

#include "solver/base/error.h"
#include "solver/mesh/raw.h"

typedef struct {
    int8_t periods[MAX_PERIODS];
} Shift;

// Sets the mesh's periods, pointing up the axes and in their order as far as they can be, and
// `shifts`, [raw->pairings.count]: each translation in periods.
bool choose_periods(const RawMesh *raw, Mesh *mesh, Shift *shifts, Error *error);
