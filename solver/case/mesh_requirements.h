// Conditions that a case's input sets on its mesh. They are collected while the case is read, and
// checked once the mesh is known.
#pragma once

#include "solver/base/refusals.h"

typedef enum {
    MESH_ANY,
    MESH_IS_2D,
    MESH_IS_3D,
    MESH_HAS_BOUNDARY,
    MESH_HAS_NO_INFLOW,     // no boundary of the kind inflow or far-field
    MESH_HAS_PERIODIC_AXES, // exactly those of mesh.periodic
} MeshCondition;

typedef struct {
    MeshCondition condition;
    char *origin, *cause; // of the refusal, if the condition does not hold
} MeshRequirement;

typedef struct {
    MeshRequirement *items;
    size_t count, capacity;
} MeshRequirements;

typedef struct {
    int dimension;
    bool has_boundary, has_inflow, has_periodic_axes;
} MeshProperties;

// `origin` is "file:line" or a --set argument. Takes ownership of `cause`.
void mesh_requirements_add(MeshRequirements *list, MeshCondition condition, const char *origin,
                           char *cause);
// Adds a refusal for each requirement that `mesh` does not meet.
void mesh_requirements_check(const MeshRequirements *list, MeshProperties mesh,
                             RefusalList *refusals);
void mesh_requirements_free(MeshRequirements *list);
