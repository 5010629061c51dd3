// Copies a discretisation into a layout.
#pragma once

#include "solver/layout/blocks.h"
#include "solver/layout/layout.h"
#include "solver/scheme/courant.h"

// What the case adds to the discretisation.
typedef struct {
    const Scheme *automatic; // whose Courant numbers the cells take; null with a given time.cfl
    TimeMethod method;
    const double *sources; // [owned cells][variables], integrated over each; or null
} CellInputs;

// Releases the operators tile by tile, as it goes.
void layout_fill(const Layout *layout, const BlockPlan *plan, const CellInputs *inputs,
                 Discretisation *discretisation);
