// Fluent's text format, for other solvers.
#pragma once

#include "solver/base/error.h"
#include "solver/mesh/mesh.h"

// Takes a whole mesh, as mesh_load leaves it on one rank, and replaces whatever is at `path`.
// A boundary of a kind that Fluent lacks becomes a wall.
bool fluent_write(const Mesh *mesh, const char *path, Error *error);
