// One Runge-Kutta stage.
#pragma once

#include "solver/kernels/kernels.h"
#include "solver/kernels/rows.h"

typedef struct {
    int index;
    RungeKuttaStage weights;
    double step;
} Stage;

// A cell adds its faces' fluxes in the order of its own sides, so no two items write one value.
INLINE void net_inflow(const Store *store, Item item, int sheet, real inflow[VARIABLES]) {
    const Layout *layout = &store->layout;
    const local_index *faces = CELL_PART(const local_index, layout, item, PART_SIDE_FACE);
    const float *signs = CELL_PART(const float, layout, item, PART_SIDE_SIGN);
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++)
        inflow[variable] = splat(0);
    if (store->sizes.sources && sheet == 0)
        load_entries(CELL_PART(const double, layout, item, PART_SOURCE), VARIABLES, inflow);
    for (int side = 0; side < block_shape(layout, item.block).sides; side++) {
        real flux[VARIABLES];
        gather(flux_rows(layout, sheet, AT(faces, side)), 0, VARIABLES, flux);
        real sign = load_single(AT(signs, side));
        UNROLLED
        for (int variable = 0; variable < VARIABLES; variable++)
            inflow[variable] = fused(sign, flux[variable], inflow[variable]);
    }
}

INLINE void note_failures(const Store *store, Item item, int stage, mask physical) {
    const local_index *cells = item_cells(&store->layout, item);
    for (int lane = 0; lane < item_cell_count(&store->layout, item); lane++) {
        CellEvents *events = &store->events[cells[lane]];
        if (!LANE(physical, lane) && events->failed_stage == 0)
            events->failed_stage = stage + 1;
    }
#pragma omp atomic write
    *store->any_failed = 1;
}

INLINE double *stage_register(const Layout *layout, Item item, int sheet, int which) {
    return AT(CELL_PART(double, layout, item, PART_REGISTERS),
              (sheet * REGISTERS + which) * VARIABLES);
}

// Gives one sheet's averages after the stage. Without `commit`, nothing is stored.
INLINE void advance(const Store *store, Item item, int sheet, Stage stage, bool commit,
                    real state[VARIABLES]) {
    const Layout *layout = &store->layout;
    RungeKuttaStage weights = stage.weights;
    real inflow[VARIABLES];
    net_inflow(store, item, sheet, inflow);
    const double *metrics = CELL_PART(const double, layout, item, PART_METRICS);
    real scale = stage.step / load(AT(metrics, METRIC_VOLUME));
    if (store->stepping == STEPPING_LOCAL)
        scale /= load(AT(metrics, METRIC_RATE));
    Rows rows = state_rows(layout, sheet, item_cells(layout, item));
    double *start = stage_register(layout, item, sheet, REGISTER_START);
    double *change = stage_register(layout, item, sheet, REGISTER_CHANGE);
    double *carry = stage_register(layout, item, sheet, REGISTER_CARRY);
    if (stage.index == 0)
        gather(rows, 0, VARIABLES, state);
    else
        load_entries(start, VARIABLES, state);

    bool carries = weights.carry_change != 0 || weights.carry_rate != 0;
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++) {
        real rate = scale * inflow[variable];
        real changed = weights.rate * rate;
        if (stage.index > 0) {
            changed = fused(splat(weights.keep), load(AT(change, variable)), changed);
        } else if (commit) {
            put(AT(start, variable), state[variable]);
            put(AT(carry, variable), splat(0));
        }
        if (weights.release != 0)
            changed = fused(splat(weights.release), load(AT(carry, variable)), changed);
        if (commit && carries)
            put(AT(carry, variable),
                fused(splat(weights.carry_change), changed,
                      fused(splat(weights.carry_rate), rate, load(AT(carry, variable)))));
        if (commit)
            put(AT(change, variable), changed);
        state[variable] += changed;
    }
    if (commit)
        scatter(rows, 0, VARIABLES, state);
}

INLINE void update_item(const Store *store, Item item, Stage stage) {
    real state[VARIABLES] = {};
    for (int sheet = store->sizes.scalar_sheets; sheet >= 0; sheet--)
        advance(store, item, sheet, stage, true, state);
    mask physical = is_physical(state);
    if (!all_lanes(physical))
        note_failures(store, item, stage.index, physical);
}

INLINE void restore_item(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    for (int sheet = 0; sheet <= store->sizes.scalar_sheets; sheet++) {
        real state[VARIABLES];
        load_entries(stage_register(layout, item, sheet, REGISTER_START), VARIABLES, state);
        scatter(state_rows(layout, sheet, cells), 0, VARIABLES, state);
    }
    for (int lane = 0; lane < item_cell_count(layout, item); lane++)
        store->events[cells[lane]].failed_stage = 0;
}
