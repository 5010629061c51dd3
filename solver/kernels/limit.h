// The positivity limiter. A bound on the polynomial clears most cells without a look at any point.
#pragma once

#include "solver/kernels/polynomial.h"
#include "solver/physics/positivity.h"

// The polynomials' values at one of the item's face points. `coefficients` is [VARIABLES][TERMS].
OUTLINED void values_at_face_point(const Layout *layout, Item item, const real *coefficients,
                                   int point, real values[restrict VARIABLES]) {
    real at[DIMENSION];
    load_entries(AT(CELL_PART(const double, layout, item, PART_FACE_POINTS), point * SPACE),
                 DIMENSION, at);
    for (int variable = 0; variable < VARIABLES; variable++)
        values[variable] = evaluate(coefficients + (ptrdiff_t)variable * TERMS, at, false).value;
}

INLINE void scale_towards_mean(const Layout *layout, int sheet, local_index cell, double share) {
    const double *mean = cell_record(layout, RECORD_STATE, VARIABLES, 0, cell);
    double *coefficients = cell_record(layout, RECORD_POLYNOMIAL, COEFFICIENTS, sheet, cell);
    for (int variable = 0; variable < VARIABLES; variable++, coefficients += TERMS) {
        coefficients[0] = mean[variable] + share * (coefficients[0] - mean[variable]);
        for (int term = 1; term < TERMS; term++)
            coefficients[term] *= share;
    }
}

// Limits one stored sheet of the flow, but for the `cleared` lanes: those are left alone, whichever
// cells share their vector. Returns the share that is left of each polynomial.
OUTLINED real keep_positive(const Layout *layout, Item item, int sheet, mask cleared) {
    const local_index *cells = item_cells(layout, item);
    real mean[VARIABLES];
    gather(state_rows(layout, 0, cells), 0, VARIABLES, mean);
    PolynomialBuffer buffer;
    const real *coefficients =
        gathered(polynomial_rows(layout, sheet, cells), COEFFICIENTS, buffer.coefficients);
    real share = splat(1);
    for (int point = 0; point < block_shape(layout, item.block).points; point++) {
        real state[VARIABLES];
        values_at_face_point(layout, item, coefficients, point, state);
        share = smaller(share, positive_share(mean, state));
    }
    share = choose(cleared, splat(1), share);
    for (int lane = 0; lane < item_cell_count(layout, item); lane++)
        if (LANE(share, lane) < 1)
            scale_towards_mean(layout, sheet, cells[lane], LANE(share, lane));
    return share;
}

INLINE void count_limited(const Store *store, Item item, real share) {
    const local_index *cells = item_cells(&store->layout, item);
    for (int lane = 0; lane < item_cell_count(&store->layout, item); lane++)
        if (LANE(share, lane) < 1)
            store->events[cells[lane]].limited++;
}

// For a flow of one sheet, as reconstruct_item left it.
INLINE void limit_item(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    real mean[VARIABLES];
    real reach[VARIABLES];
    gather(state_rows(layout, 0, item_cells(layout, item)), 0, VARIABLES, mean);
    load_entries(CELL_PART(const double, layout, item, PART_REACH), VARIABLES, reach);
    mask cleared = surely_positive(mean, reach);
    if (!all_lanes(cleared))
        count_limited(store, item, keep_positive(layout, item, 0, cleared));
}
