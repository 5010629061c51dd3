// Sorts a rank's cells into blocks.
#pragma once

#include "solver/layout/parts.h"
#include "solver/scheme/discretisation.h"

typedef enum {
    CELLS_INTERIOR, // whose stencils hold no ghost
    CELLS_RIM,
    CELL_KINDS
} CellKind;

typedef struct {
    LayoutPlan layout;
    Range of_kind[CELL_KINDS];
    local_index *tile_start[CELL_KINDS]; // [tiles + 1] first block of that kind from each tile
} BlockPlan;

// Within a tile, cells with stencils of like size share a block, so that little is padding.
BlockPlan blocks_plan(const Discretisation *discretisation, Sizes sizes);
void blocks_free(BlockPlan *plan);
