// The file polyMesh/boundary.
#pragma once

#include "solver/foam/lookup.h"

#define POLY_MESH "constant/polyMesh"

// The files that the mesh reader reads. Null-terminated.
extern const char *const FOAM_MESH_FILES[];

typedef struct {
    const Entry *entry; // its key is the patch's name
    const char *type;
    int64_t first_face, face_count;
} FoamPatch;

typedef struct {
    const Entry *dictionary; // of all patches
    int count;
    FoamPatch *items; // belongs to the files
} FoamPatches;

// `path` is that of the file. Does not check the patch types.
bool foam_read_patches(FoamFiles *files, const char *path, FoamPatches *patches, Error *error);

// Fails for a patch type or transformation that Lockstep cannot solve on.
bool foam_check_patch_type(const FoamPatch *patch, Error *error);

bool foam_patch_is_in_group(const FoamPatch *patch, const char *group);

// A field's entry for the patch: by its name, else by a group of it, else by a pattern. May be
// null. Does not mark it.
const Entry *foam_entry_for_patch(const Entry *boundary_field, const FoamPatch *patch);

// The supported patch types that determine the condition of every field. Null-terminated.
extern const char *const FOAM_CONSTRAINT_TYPES[];

// Whether the patch's type leaves a field no choice.
bool foam_patch_constrains(const FoamPatch *patch);
