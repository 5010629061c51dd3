// A mesh and its scheme, as the case keys that decide the stencils. They come from a run's record,
// so a prediction needs no case file.
#pragma once

#include <jansson.h>

#include "solver/case/ini_file.h"
#include "verify/system/words.h"

typedef struct {
    Words keys;       // SECTION.KEY=VALUE; a later one wins
    bool generated;   // so it can be had in any size
    double cells;     // exact if it was measured; 0 if unknown
    const char *hash; // of the measured mesh, or null if this is another
} MeshChoice;

// The run's own mesh. If its file is gone, a mesh.file among `overrides` says where it is now.
MeshChoice mesh_of_run(const json_t *run, const IniFile *overrides);

// That mesh as the user changed it, but for mesh.cells: see mesh_wanted_cells.
MeshChoice mesh_changed(const json_t *run, const IniFile *overrides);
// 0 if `overrides` do not set mesh.cells.
double mesh_wanted_cells(const IniFile *overrides);

// A generated mesh, with about this many cells.
MeshChoice mesh_resized(const MeshChoice *mesh, double cells);

void mesh_choice_free(MeshChoice *mesh);
