// The stencils of a whole mesh, without their operators. The solver chooses the same stencils
// however the mesh is divided, so one census serves every partition.
#pragma once

#include "solver/case/case.h"
#include "solver/layout/parts.h"

typedef struct {
    local_index *members; // of all its stencils, each once
    int member_count;
    int operator_bytes; // that a reconstruction streams
} CellCensus;

typedef struct {
    Domain domain; // without ghosts; a cell's index is its id
    Sizes sizes;
    int stages;
    int face_points[FACE_SHAPES];
    CellCensus *cells;
    double *costs; // [cells], by which they are divided
} Census;

// Takes over a mesh that one process has loaded. Call census_free either way.
bool census_take(const Case *settings, Mesh mesh, Census *census, Error *error);
void census_free(Census *census);
