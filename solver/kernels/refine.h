// Work on polynomials that are stored already: MUSCL's limiter, the way back to conserved
// variables, and the cascade. Each ends with the positivity limiter.
#pragma once

#include "solver/kernels/limit.h"
#include "solver/kernels/projection.h"
#include "solver/physics/slope_limiter.h"

typedef real Polynomials[VARIABLES][TERMS];

OUTLINED void change_variables(const Projection *view, bool forward, Polynomials polynomials) {
    for (int term = 1; view->in_basis && term < TERMS; term++) {
        real change[VARIABLES];
        UNROLLED
        for (int variable = 0; variable < VARIABLES; variable++)
            change[variable] = polynomials[variable][term];
        if (forward)
            to_basis(&view->basis, change);
        else
            from_basis(&view->basis, change);
        UNROLLED
        for (int variable = 0; variable < VARIABLES; variable++)
            polynomials[variable][term] = change[variable];
    }
}

// How far below and above zero some values reach.
typedef struct {
    real below[VARIABLES], above[VARIABLES];
} Spread;

INLINE void widen(Spread *spread, const real values[VARIABLES]) {
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++) {
        spread->below[variable] = larger(-values[variable], spread->below[variable]);
        spread->above[variable] = larger(values[variable], spread->above[variable]);
    }
}

// Scales each polynomial so that its face points stay within the averages of the face neighbours
// or, with extended bounds, of the whole central stencil too (Tsoutsanis, 2018).
OUTLINED void limit_slopes(const Store *store, Item item, const Projection *view,
                           Polynomials polynomials) {
    const Layout *layout = &store->layout;
    BlockShape shape = block_shape(layout, item.block);
    Limiter limiter = store->scheme.limiter;
    const local_index *stencil = CELL_PART(const local_index, layout, item, PART_STENCIL);
    real values[VARIABLES];
    Spread room = {};
    for (int at = 0; at < shape.sides + (limiter == LIMITER_EXTENDED_BOUNDS) * shape.members;
         at++) {
        projected_differences(
            view, at < shape.sides ? cells_across(layout, item, at) : AT(stencil, at - shape.sides),
            values);
        widen(&room, values);
    }

    change_variables(view, true, polynomials);
    for (int variable = 0; variable < VARIABLES; variable++)
        complete_outlined(layout, item, splat(0), polynomials[variable]);
    Spread rise = {};
    for (int point = 0; point < shape.points; point++) {
        values_at_face_point(layout, item, (const real *)polynomials, point, values);
        widen(&rise, values);
    }
    double tolerance = store->scheme.tolerance;
    for (int variable = 0; variable < VARIABLES; variable++) {
        real threshold = squared_scale(tolerance * tolerance, view->flow,
                                       view->state_sheet > 0 ? DENSITY : variable);
        real share =
            smaller(slope_share(limiter, rise.below[variable], room.below[variable], threshold),
                    slope_share(limiter, rise.above[variable], room.above[variable], threshold));
        for (int term = 1; term < TERMS; term++)
            polynomials[variable][term] *= share;
    }
    change_variables(view, false, polynomials);
}

// Stores the `active` lanes of a sheet. Returns the share that the positivity limiter left.
OUTLINED real store_sheet(const Layout *layout, Item item, int sheet, const Projection *view,
                          mask active, Polynomials polynomials) {
    bool scalars = view->state_sheet > 0;
    real reach[VARIABLES];
    for (int variable = 0; variable < VARIABLES; variable++)
        reach[variable] = complete_outlined(layout, item, scalars ? splat(0) : view->flow[variable],
                                            polynomials[variable]);
    double discarded[LANES > 1 ? PADDED(COEFFICIENTS) : 1];
    Rows rows = polynomial_rows(layout, sheet, item_cells(layout, item));
    for (int lane = 0; LANES > 1 && lane < LANES; lane++)
        if (!LANE(active, lane))
            rows.of_lane[lane] = discarded;
    scatter(rows, 0, COEFFICIENTS, (const real *)polynomials);
    if (scalars)
        return splat(1);
    mask cleared = surely_positive(view->flow, reach);
    cleared |= active == every_lane(false);
    return all_lanes(cleared) ? splat(1) : keep_positive(layout, item, sheet, cleared);
}

INLINE bool sheet_is_used(const Store *store, Item item, int sheet) {
    return sheet >= store->sizes.flow_sheets ||
           sheet < block_shape(&store->layout, item.block).sides;
}

// Whether refine_item follows the fit, rather than limit_item.
INLINE bool needs_refining(const Scheme *scheme) {
    return scheme->reconstruction == RECONSTRUCTION_MUSCL ||
           scheme->variables != VARIABLES_CONSERVED;
}

// Sheet 0 comes last, since without a blend the other sides start from it.
OUTLINED void refine_item(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    bool blended = scheme_blends(&store->scheme);
    real share = splat(1);
    for (int sheet = polynomial_sheets(store) - 1; sheet >= 0; sheet--) {
        if (!sheet_is_used(store, item, sheet))
            continue;
        Projection view;
        set_projection(store, item, sheet, &view);
        Polynomials polynomials;
        int fitted = blended || view.state_sheet > 0 ? sheet : 0;
        gather(polynomial_rows(layout, fitted, item_cells(layout, item)), 0, COEFFICIENTS,
               (real *)polynomials);
        if (blended)
            change_variables(&view, false, polynomials);
        else if (store->scheme.reconstruction == RECONSTRUCTION_MUSCL)
            limit_slopes(store, item, &view, polynomials);
        share =
            smaller(share, store_sheet(layout, item, sheet, &view, every_lane(true), polynomials));
    }
    count_limited(store, item, share);
}

// A cell takes the highest level that it or a face neighbour asks for, so that both sides of all
// the faces of a failed cell are lowered.
INLINE void demote_item(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    real level = cascade_entry(layout, cells, CASCADE_ASKED);
    for (int side = 0; side < block_shape(layout, item.block).sides; side++)
        level =
            larger(level, cascade_entry(layout, cells_across(layout, item, side), CASCADE_ASKED));
    mask active = level > cascade_entry(layout, cells, CASCADE_APPLIED);
    if (!any_lane(active))
        return;
    for (int sheet = 0; sheet < polynomial_sheets(store); sheet++) {
        if (!sheet_is_used(store, item, sheet))
            continue;
        Projection view;
        set_projection(store, item, sheet, &view);
        Polynomials polynomials;
        gather(polynomial_rows(layout, sheet, cells), 0, COEFFICIENTS, (real *)polynomials);
        mask limited = level < (double)LEVEL_FIRST_ORDER;
        if (any_lane(active & limited))
            limit_slopes(store, item, &view, polynomials);
        for (int variable = 0; variable < VARIABLES; variable++)
            for (int term = 1; term < TERMS; term++)
                polynomials[variable][term] =
                    choose(limited, polynomials[variable][term], splat(0));
        store_sheet(layout, item, sheet, &view, active, polynomials);
    }
    for (int lane = 0; lane < item_cell_count(layout, item); lane++) {
        if (LANE(active, lane)) {
            cascade_record(layout, cells[lane])[CASCADE_APPLIED] = LANE(level, lane);
            cascade_record(layout, cells[lane])[CASCADE_CHANGED] = 1;
        }
    }
}
