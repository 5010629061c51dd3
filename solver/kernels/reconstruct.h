// From cell averages to polynomials: the central fit, the sectors' fits and their blend.
#pragma once

#include "solver/kernels/operator.h"
#include "solver/kernels/polynomial.h"
#include "solver/physics/blend.h"

enum {
    LINEAR_TERMS = TERM_COUNT(DIMENSION, DEGREE < 1 ? DEGREE : 1),
    QUADRATIC_TERMS = TERM_COUNT(DIMENSION, DEGREE < 2 ? DEGREE : 2),
};

// The first two fit the flow alone, in conserved variables, with such sectors or with none.
typedef enum { PATH_QUADRATIC, PATH_LINEAR, PATH_GENERAL } Path;

// On a device, team-shared memory that holds a thread's central polynomial while it fits the
// sectors. That frees registers for loads; spilled, the polynomial would go to DRAM and back.
typedef struct {
    volatile real *entries; // [UNKNOWNS]
    int stride;             // between entries; 0 if there is no stash
} Stash;

INLINE real smoothness_of_terms(const Store *store, const real *coefficients, int terms) {
    real sum = splat(0);
    UNROLLED
    for (int a = 1; a < terms; a++) {
        real row = store->smoothness[a][a] * coefficients[a];
        UNROLLED
        for (int b = 1; b < terms; b++)
            if (b < a && terms_correlate(DIMENSION, a, b))
                row = fused(splat(store->smoothness[a][b]), coefficients[b], row);
        sum = fused(row, coefficients[a], sum);
    }
    return sum;
}

// The same sum from a list of its entries, which compiles many times faster at a high degree.
OUTLINED real smoothness_of_all_terms(const Store *store, const real *coefficients) {
    real sum = splat(0);
    NOT_UNROLLED
    for (int a = 1; a < TERMS; a++) {
        real row = store->smoothness[a][a] * coefficients[a];
        for (const int8_t *b = store->correlated[a]; *b; b++)
            row = fused(splat(store->smoothness[a][*b]), coefficients[*b], row);
        sum = fused(row, coefficients[a], sum);
    }
    return sum;
}

INLINE real smoothness(const Store *store, const real *coefficients, int terms, bool usual) {
    return usual || terms < TERMS ? smoothness_of_terms(store, coefficients, terms)
                                  : smoothness_of_all_terms(store, coefficients);
}

// The rows that the item will write, a share with each of its first four sectors.
INLINE void prefetch_results(const Layout *layout, Item item, int sector) {
    int share = (LANES + 3) / 4;
    for (int lane = sector * share; lane < (sector + 1) * share && lane < LANES; lane++)
        prefetch_polynomial(layout, item_cells(layout, item)[lane]);
}

// Turns the central polynomials, coefficients[variable][TERMS], into their blend with the sectors'.
INLINE void blend_with_sectors(const Store *store, Item item, const Fitted *fitted,
                               Differences *kept, int sector_terms, bool usual, Stash stash,
                               real coefficients[ITEM_VARIABLES][TERMS]) {
    const Layout *layout = &store->layout;
    BlockShape shape = block_shape(layout, item.block);
    real mean[VARIABLES];
    gather(state_rows(layout, 0, item_cells(layout, item)), 0, VARIABLES, mean);
    bool scalars = fitted->projection && fitted->projection->state_sheet > 0;
    Blend blends[ITEM_VARIABLES];
    real sector_sum[ITEM_VARIABLES][TERMS];
    for (int variable = 0; variable < ITEM_VARIABLES; variable++) {
        blends[variable] = (Blend){
            squared_scale(BLEND_EPSILON, mean, scalars ? DENSITY : fitted->first + variable),
            smoothness(store, coefficients[variable], TERMS, usual), splat(0), splat(0)};
        UNROLLED
        for (int term = 1; term < sector_terms; term++)
            sector_sum[variable][term] = splat(0);
    }

    UNROLLED
    for (int term = 1; stash.stride > 0 && term < TERMS; term++)
        stash.entries[(ptrdiff_t)(term - 1) * stash.stride] = coefficients[0][term];

    real count = load_single(CELL_PART(const float, layout, item, PART_SECTOR_COUNT));
    const local_index *cells = CELL_PART(const local_index, layout, item, PART_SECTOR_STENCIL);
    const float *matrices = get_sector_operators(layout, item);
    Operator op = {.cells = cells,
                   .members = shape.sector_members,
                   .unknowns = sector_terms - 1,
                   .readable_members = shape.sectors * shape.sector_members,
                   .single = true,
                   .usual = usual};
    if (op.readable_members > 0)
        load_next_cells(fitted, op, 0);
    for (int sector = 0; sector < shape.sectors; sector++) {
        op.cells = AT(cells, sector * op.members);
        op.matrix = matrices + get_sector_offset(sector, op.members, op.unknowns);
        op.readable_members = (shape.sectors - sector) * op.members;
        if (!ON_DEVICE && usual)
            prefetch_results(layout, item, sector);
        real fit[ITEM_VARIABLES * TERMS];
        apply_operator(fitted, op, kept, fit);
        mask present = splat(sector) < count;
        for (int variable = 0; variable < ITEM_VARIABLES; variable++) {
            const real *own = fit + (ptrdiff_t)variable * sector_terms;
            real weight = blend_add_sector(&store->scheme, &blends[variable],
                                           smoothness(store, own, sector_terms, usual), present);
            // An absent sector's fit is +0, and so is its weight: negated, they add nothing.
            UNROLLED
            for (int term = 1; term < sector_terms; term++)
                sector_sum[variable][term] = fused(-weight, own[term], sector_sum[variable][term]);
        }
    }

    UNROLLED
    for (int term = 1; stash.stride > 0 && term < TERMS; term++)
        coefficients[0][term] = stash.entries[(ptrdiff_t)(term - 1) * stash.stride];
    mask centred = load_single(CELL_PART(const float, layout, item, PART_CENTRED)) > 0;
    real per_sector = 1 / larger(count, splat(1));
    for (int variable = 0; variable < ITEM_VARIABLES; variable++) {
        real central;
        real sectors;
        blend_finish(&store->scheme, &blends[variable], per_sector, centred, &central, &sectors);
        UNROLLED
        for (int term = 1; term < TERMS; term++) {
            real scaled = central * coefficients[variable][term];
            coefficients[variable][term] =
                term < sector_terms ? fused(-sectors, sector_sum[variable][term], scaled) : scaled;
        }
    }
}

// A linear fit is the same in any variables, so without a blend one sheet serves all sides.
INLINE bool sheet_is_fitted(const Store *store, Item item, int sheet) {
    return sheet == 0 || sheet >= store->sizes.flow_sheets ||
           (scheme_blends(&store->scheme) && sheet < block_shape(&store->layout, item.block).sides);
}

// Writes ITEM_VARIABLES polynomials of one sheet, and how far those of sheet 0 can stray from their
// means. What was blended in other than conserved variables is left in them, for refine_item.
INLINE void reconstruct_item(const Store *store, Item item, int sheet, int first_variable,
                             Path path, Stash stash) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    bool usual = path != PATH_GENERAL;
    bool blended = DEGREE > 0 && scheme_blends(&store->scheme);
    bool scalars = !usual && sheet >= store->sizes.flow_sheets;
    Lookahead ahead = lookahead_start(layout, item, UNKNOWNS, store->sizes.sector_terms - 1);
    local_index next_cells[MAX_GROUP_MEMBERS] = {};
    Fitted fitted = {
        .layout = layout, .first = first_variable, .ahead = &ahead, .next_cells = next_cells};
    Projection projection;
    if (scalars || (!usual && blended && store->scheme.variables != VARIABLES_CONSERVED)) {
        set_projection(store, item, sheet, &projection);
        fitted.projection = &projection;
    } else {
        gather(state_rows(layout, 0, cells), first_variable, ITEM_VARIABLES, fitted.mean);
    }

    Differences kept[KEEP_DIFFERENCES ? KEPT_MEMBERS : 1];
    real coefficients[ITEM_VARIABLES][TERMS];
    Operator central = {.cells = CELL_PART(const local_index, layout, item, PART_STENCIL),
                        .matrix = get_central_operator(layout, item),
                        .members = block_shape(layout, item.block).members,
                        .unknowns = UNKNOWNS,
                        .usual = usual};
    central.readable_members = central.members;
    if (central.members > 0)
        load_next_cells(&fitted, central, 0);
    apply_operator(&fitted, central, kept, (real *)coefficients);
    if (blended) {
        // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): only low degrees leave it unread
        int terms = usual ? 0 : store->sizes.sector_terms;
        if (DEGREE > 1 && (path == PATH_LINEAR || terms == LINEAR_TERMS))
            blend_with_sectors(store, item, &fitted, kept, LINEAR_TERMS, usual, stash,
                               coefficients);
        else if (DEGREE <= 2 || usual || terms == QUADRATIC_TERMS)
            blend_with_sectors(store, item, &fitted, kept, QUADRATIC_TERMS, usual, stash,
                               coefficients);
        else
            blend_with_sectors(store, item, &fitted, kept, TERMS, usual, stash, coefficients);
    }

    for (int variable = 0; variable < ITEM_VARIABLES; variable++) {
        real reach =
            usual ? complete(layout, item, fitted.mean[variable], coefficients[variable])
                  : complete_outlined(layout, item, fitted.mean[variable], coefficients[variable]);
        if (sheet == 0)
            put(AT(CELL_PART(double, layout, item, PART_REACH), first_variable + variable), reach);
    }
    Rows rows = polynomial_rows(layout, sheet, cells);
    if (ON_DEVICE) // so that it stores two coefficients at a time, where TERMS is even
        rows.of_lane[0] = __builtin_assume_aligned(rows.of_lane[0], ROW_TILE * sizeof(double));
    scatter(rows, first_variable * TERMS, ITEM_VARIABLES * TERMS, (const real *)coefficients);
}
