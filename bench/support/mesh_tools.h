// What a study needs of a mesh before it runs. Meshes are read with MPI, so other executables do
// it.
#pragma once

#include "solver/case/case.h"
#include "solver/prediction/memory_model.h"
#include "verify/system/process.h"

// The executable `name` on one rank, for the mesh at `path`. `option` may be null.
Process mesh_tool(const char *name, const char *path, const char *option);

// `known` is a JSON object that remembers the files read so far.
MeshSize mesh_size(const MeshSource *source, json_t *known);
// At least as large as mesh_size, without reading a mesh file.
MeshSize mesh_size_upper_bound(const MeshSource *source);

// In the format that the end of `path` names.
bool mesh_write(const Case *settings, const char *path, Error *error);
