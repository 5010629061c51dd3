// Matches the case's boundary conditions with the mesh's boundaries.
#pragma once

#include "solver/case/case.h"
#include "solver/mesh/mesh.h"

// Fills conditions[boundaries] from the case, or else from what the mesh file says. Every boundary
// needs a condition, and every condition a boundary.
bool boundaries_resolve(const Case *settings, const Mesh *mesh, BoundaryCondition *conditions,
                        Error *error);
