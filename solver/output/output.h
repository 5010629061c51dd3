// Decides when fields and probes are written. All calls are collective. A zeroed Output writes
// nothing.
#pragma once

#include "solver/output/fields.h"
#include "solver/output/probes.h"

typedef struct {
    Simulation *simulation;
    bool with_volume, with_surface, with_cell_table;
    Series volume, surface;
    Probes probes;
    double intervals; // of output.fields_interval, that had passed at the previous state
} Output;

// Call output_close either way.
bool output_open(Output *output, Simulation *simulation, const char *folder, Error *error);

// Writes the fields if they are due, and with `with_row` has the step sample the
// probes.
bool output_before_step(Output *output, const TimeAverages *averages, bool with_row, Error *error);
void output_after_step(Output *output);
// After `observe`. Unless `complete`, it writes only what was due anyway.
bool output_last_state(Output *output, const TimeAverages *averages, bool complete, Error *error);

bool output_close(Output *output, Error *error);
