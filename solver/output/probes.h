// The flow at chosen points, as observe left it: probes in time, and a line in space. All calls are
// collective.
#pragma once

#include "solver/files/rows.h"
#include "solver/simulation/simulation.h"

typedef struct {
    int count;
    Vector3 *points;
    local_index *cells; // from locate_points
} Sites;

typedef struct {
    const char *folder;
    Sites probes, line;
    RowFile rows;
    double *row;  // the time, then this rank's part of the probes' values; null between rows
    int64_t step; // of that row
} Probes;

// A probe outside the mesh is an error, as is a line that misses it. Call probes_close either way.
bool probes_open(Probes *probes, const Simulation *simulation, const char *folder, Error *error);
// Creates PROBES_FILE, if there are probes.
bool probes_open_table(Probes *probes, const Simulation *simulation, Error *error);
// A row is taken in two parts, so that no rank waits for another in the middle of a step. The
// first is not collective.
void probes_sample(Probes *probes, const Simulation *simulation);
void probes_add_row(Probes *probes, const Simulation *simulation);
// Replaces LINE_FILE.
bool probes_write_line(const Probes *probes, const Simulation *simulation, Error *error);
bool probes_close(Probes *probes, Error *error);
