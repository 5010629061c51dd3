// UCNS3D's rules for the boundary types of a Gmsh, Fluent or UGRID file.
#pragma once

#include "solver/mesh/raw.h"

// Whether `path` has one of UCNS3D's fixed grid names and lies beside a UCNS3D.DAT.
bool ucns3d_is_case_grid(const char *path);

// Replaces the kind and periodicity of each zone of `raw` for which UCNS3D has a rule.
void ucns3d_classify_zones(RawMesh *raw);
