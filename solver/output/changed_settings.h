// The differences between a case and the checkpoint that it restarts from.
#pragma once

#include <mpi.h>

#include "solver/case/case.h"

// {key: the checkpoint's value} for each key that differs. Rank 0 prints them.
json_t *list_changed_settings(MPI_Comm comm, const Case *settings, json_t *checkpoint_settings);

// Whether that list has a key other than those of the run's length, its history and the mesh's
// path.
bool is_case_changed(const json_t *changed_settings);
