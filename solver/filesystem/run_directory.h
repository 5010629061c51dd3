// The output directory of one run. For an OpenFOAM case it is a case too, with a copy of `constant`
// and `system`, so that OpenFOAM and ParaView can open it.
#pragma once

#include "solver/base/error.h"

typedef struct {
    const char *path;
    const char *foam_case; // the directory whose set-up is copied, or null
    bool force;
    // Inputs, which are never removed; each may be null.
    const char *restart_path, *mesh_path, *reference_path;
} RunDirectory;

// Creates the directory, and fails if the run would replace a file that it must not. It removes
// nothing. `extra_groups` are the OutputGroup values that the caller writes besides the solver's.
bool check_run_directory(const RunDirectory *directory, unsigned extra_groups, Error *error);

// Checks again, removes earlier results and copies the set-up. The solver calls it once it has
// accepted all its input.
bool initialize_run_directory(const RunDirectory *directory, Error *error);
