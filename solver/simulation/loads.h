// Forces on the boundaries, from the fluxes that the scheme itself lets through them.
#pragma once

#include "solver/simulation/load_columns.h"
#include "solver/simulation/simulation.h"

typedef struct {
    const MeshCell *cell;
    const MeshSide *side;
    BoundaryType type;
    Vector3 middle, area; // the area points out of the fluid
    Vector3 force;        // less that of the free stream's pressure, over its dynamic pressure
} FaceLoad;

// `face` counts Simulation.boundary_fluxes, and the force is that of their last fetch.
FaceLoad face_load(const Simulation *simulation, size_t face);

static inline bool is_wall(BoundaryType type) {
    return type == BOUNDARY_WALL || type == BOUNDARY_SLIP_WALL;
}

bool has_walls(const Simulation *simulation);

WallTerms wall_terms_create(const Simulation *simulation);
void wall_terms_free(WallTerms *walls);

// Collective. Coefficients of all walls together, with the same bits on any partition.
void wall_loads(const Simulation *simulation, double loads[LOADS]);
