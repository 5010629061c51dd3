// Refuses keys that have no effect with the case's equations, flow, scheme or mesh.
#pragma once

#include "solver/case/case.h"

// Reports all such entries of `file` and `overrides` at once. An entry of `file` is exempt if an
// override of another key disables it. Conditions on a mesh file are added to
// settings->mesh_requirements.
bool case_check_key_effects(const IniFile *file, const IniFile *overrides, Case *settings,
                            Error *error);

// The cause of a refusal of mesh.periodic, after the key's name.
#define PERIODIC_AXES_MISMATCH                                                                     \
    "differs from the periodic axes of the mesh file. It applies to a file with neither "          \
    "named boundaries nor periodic pairs; mesh.periodic_pairs joins named boundaries"
