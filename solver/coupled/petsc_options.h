// Validates coupled.options before a run writes or removes any file.
#pragma once

#include <mpi.h>

#include "solver/case/case.h"

// Collective. Adds coupled.options to PETSc's options. PETSc reads many of them only in a linear
// solve, so if there are any, a temporary solver takes one step. Fails if an option is then unused.
// An error inside PETSc ends all ranks with the exit code of bad input.
bool apply_petsc_options(MPI_Comm comm, const Case *settings, Error *error);
