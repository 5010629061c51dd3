// What the executables behind `lockstep mesh` share.
#pragma once

#include "solver/base/collective.h"

typedef bool MeshTool(MPI_Comm comm, int count, char **arguments, Error *error);

// Runs the tool between MPI's start and end, and returns the exit code.
static inline int run_mesh_tool(int count, char **arguments, MeshTool *tool) {
    comm_start(&count, &arguments);
    Error error = {};
    if (!tool(MPI_COMM_WORLD, count, arguments, &error) && comm_rank(MPI_COMM_WORLD) == 0)
        error_report(&error);
    MPI_Finalize();
    return (int)error.status;
}
