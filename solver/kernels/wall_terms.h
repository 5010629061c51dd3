// Each wall face's share of the coefficients of force and moment, found where the fluxes live.
#pragma once

#include "solver/base/vector3.h"
#include "solver/kernels/store.h"

typedef struct {
    local_index face;
    Vector3 ambient; // the force of the free stream's pressure on it
    Vector3 arm;     // from the centre of moments to its middle
} WallFace;

enum { WALL_TERMS = 2 * SPACE }; // the force, then the moment

typedef struct {
    local_index count;
    Mirror faces;                          // WallFace [count]
    Mirror terms;                          // double [WALL_TERMS][count]; stays on the device
    double dynamic_pressure, area, length; // that the coefficients refer to
} WallTerms;

// Fluxes to walls->terms.
void find_wall_terms(const Store *host, const WallTerms *walls);
