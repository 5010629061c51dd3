// The reconstruction operators of a rank's cells, in a form that knows no layout. They are kept by
// tile, so that a layout can take them over piece by piece without holding two copies.
#pragma once

#include "solver/base/hash.h"
#include "solver/scheme/stencil_choice.h"

enum { TILE_CELLS = 1024 };

// One stencil's operator. It gives the first `unknowns` coefficients after the constant.
typedef struct {
    int members, unknowns;
    local_index *cells; // [members]
    void *matrix;       // [members][unknowns]
} StencilOperator;

typedef struct {
    bool reads_ghosts, centred;
    int sector_count;
    int cost;                // cell_cost
    StencilOperator central; // doubles
    // Floats: the sectors' share cancels where the flow is smooth, so their rounding costs no
    // order.
    StencilOperator sectors[MAX_SIDES];
} CellOperators;

// TILE_CELLS consecutive cells, fewer in the last one. `cells` starts a mapping of `bytes`.
typedef struct {
    CellOperators *cells;
    size_t bytes;
} OperatorTile;

typedef struct {
    int tile_count;
    OperatorTile *tiles;
    bool *in_a_stencil; // [cells of the domain]; set for ghosts only
    bool *centred;      // [owned cells and their face neighbours], StencilChoice.centred
    global_index reduced_order_cells;
    double imbalance; // of the cells' costs: the busiest rank's over the mean, less one
    Hash hash;        // of this rank's operators
} Operators;

// Collective. As many as most stencils need, or some more if there are any.
void add_ghost_layers(Domain *domain, Geometry *geometry);
// Collective. Adds ghost layers to the domain and its geometry until every stencil is complete.
Operators operators_build(Domain *domain, Geometry *geometry, StencilRules rules);

static inline const CellOperators *cell_operators(const Operators *operators, local_index cell) {
    return &operators->tiles[cell / TILE_CELLS].cells[cell % TILE_CELLS];
}

static inline int tile_cell_count(const Domain *domain, int tile) {
    local_index rest = domain->owned_count - tile * TILE_CELLS;
    return rest < TILE_CELLS ? rest : TILE_CELLS;
}

void operators_release_tile(Operators *operators, int tile);
void operators_free(Operators *operators);
