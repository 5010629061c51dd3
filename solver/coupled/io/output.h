// The files of a state, which must be evaluated. All calls are collective, and what they write does
// not depend on the partition's order.
#pragma once

#include "solver/coupled/solver.h"

// In Solver.foam_faces, for the side of a face's neighbour.
enum { NOT_THE_OWNER = -1 };

static inline global_index foam_face_of(const Solver *solver, const OuterFace *face) {
    return solver->foam_faces[solver->volumes.domain.link_start[face->cell] + (size_t)face->side];
}

// An OpenFOAM time folder.
bool foam_write(Solver *solver, const char *folder, int64_t step, Error *error);
// A VTK file.
bool fields_write(Solver *solver, const char *folder, int64_t step, Error *error);
// A CSV row for each cell.
bool cells_write(Solver *solver, const char *folder, Error *error);

typedef struct {
    global_index id;
    Vector3 centre;
    double size;
    Vector3 velocity;
    double scalars[QUANTITY_COUNT - 1];
} CellRow;

// This rank's stretch of the cells, by id. Release with free().
CellRow *cell_rows_in_order(const Solver *solver, size_t *count);
