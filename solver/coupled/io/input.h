// The two sources of a problem. All calls are collective, though the last of each pair may leave
// ranks with different errors.
#pragma once

#include "solver/coupled/solver.h"

// Once the mesh is there: sets `steady` and `patches`.
bool foam_describe(Solver *solver, Error *error);
bool case_describe(Solver *solver, Error *error);

// Once the variables are there: sets their values in the cells, and Variable.given.
void foam_fill(Solver *solver, Error *error);
void case_fill(Solver *solver, Error *error);
