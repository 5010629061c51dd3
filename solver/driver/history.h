// history.csv, residuals.csv, and the checks that use their values. All calls are collective.
#pragma once

#include "solver/files/rows.h"
#include "solver/simulation/convergence.h"
#include "solver/simulation/state_limits.h"

typedef struct {
    RowFile rows;
    RowFile residual_rows; // only with time.residual
    Convergence convergence;
    PhysicalBounds bounds;
} History;

// Call history_close either way.
bool history_open(History *history, const Simulation *simulation, const char *folder, Error *error);
// From Store.integrals, which are of the state at `step` and `time`. Updates the residuals, adds
// rows if `with_row` is set, and fails if the state is out of its physical bounds.
bool history_add_state(History *history, const Simulation *simulation, int64_t step, double time,
                       bool with_row, Error *error);
void history_close(History *history, Error *error);
