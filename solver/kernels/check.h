// Judges a stage before it is made: MOOD (Clain, Diot and Loubere, 2011), with the relaxed bounds
// of Farmakis, Tsoutsanis and Nogueira (2020).
#pragma once

#include "solver/kernels/update.h"

// A cell that has been limited already is lowered again only for a gross extremum.
#define SECOND_RANGE_TOLERANCE 1.0

// Whether density and energy stay within their range over the cell and its face neighbours.
INLINE mask makes_no_extremum(const Store *store, Item item, Stage stage, real asked,
                              const real next[VARIABLES]) {
    const Layout *layout = &store->layout;
    real own[VARIABLES];
    real low[VARIABLES];
    real high[VARIABLES];
    gather(state_rows(layout, 0, item_cells(layout, item)), 0, VARIABLES, own);
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        low[variable] = high[variable] = own[variable];
    // A later stage is a mean with the step's first state, so that counts as a neighbour.
    int sides = block_shape(layout, item.block).sides;
    for (int side = 0; side < sides + (stage.index > 0); side++) {
        real other[VARIABLES];
        if (side < sides)
            gather(state_rows(layout, 0, cells_across(layout, item, side)), 0, VARIABLES, other);
        else
            load_entries(stage_register(layout, item, 0, REGISTER_START), VARIABLES, other);
        UNROLLED
        for (int variable = DENSITY; variable <= ENERGY; variable += ENERGY - DENSITY) {
            low[variable] = smaller(other[variable], low[variable]);
            high[variable] = larger(other[variable], high[variable]);
        }
    }
    real of_range = larger(splat(store->scheme.range_tolerance), asked * SECOND_RANGE_TOLERANCE);
    mask within = every_lane(true);
    UNROLLED
    for (int variable = DENSITY; variable <= ENERGY; variable += ENERGY - DENSITY) {
        real slack = larger(store->scheme.tolerance * own[variable],
                            of_range * (high[variable] - low[variable]));
        within &=
            (next[variable] >= low[variable] - slack) & (next[variable] <= high[variable] + slack);
    }
    return within;
}

// Returns whether any cell now asks for a higher level. The `first` check of a stage starts from
// none.
INLINE bool check_item(const Store *store, Item item, Stage stage, bool first) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    real next[VARIABLES];
    advance(store, item, 0, stage, false, next);
    real asked = first ? splat(0) : cascade_entry(layout, cells, CASCADE_ASKED);
    mask admissible = is_physical(next);
    if (store->scheme.reconstruction == RECONSTRUCTION_MOOD)
        admissible &= makes_no_extremum(store, item, stage, asked, next);
    bool any = false;
    for (int lane = 0; lane < item_cell_count(layout, item); lane++) {
        bool raised = !LANE(admissible, lane) && LANE(asked, lane) < (double)LEVEL_FIRST_ORDER;
        double *record = cascade_record(layout, cells[lane]);
        record[CASCADE_ASKED] = LANE(asked, lane) + raised;
        record[CASCADE_CHANGED] = raised;
        if (first)
            record[CASCADE_APPLIED] = 0;
        any |= raised;
    }
    return any;
}
