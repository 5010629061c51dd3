// Green-Gauss gradients of velocity and temperature, for the viscous flux.
#pragma once

#include "solver/kernels/rows.h"

INLINE void velocity_and_temperature(const Store *store, const local_index *cells,
                                     real values[DIMENSION + 1]) {
    real mean[VARIABLES];
    gather(state_rows(&store->layout, 0, cells), 0, VARIABLES, mean);
    PointState state;
    set_state(&store->gas, mean, 1 / mean[DENSITY], &state);
    UNROLLED
    for (int i = 0; i <= DIMENSION; i++)
        values[i] = i < DIMENSION ? state.velocity[i] : state.temperature;
}

INLINE void gradient_item(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    const double *weights = CELL_PART(const double, layout, item, PART_SIDE_WEIGHT);
    real own[DIMENSION + 1];
    velocity_and_temperature(store, cells, own);
    real planes[DIMENSION + 1][1 + DIMENSION] = {};
    for (int side = 0; side < block_shape(layout, item.block).sides; side++) {
        real other[DIMENSION + 1];
        velocity_and_temperature(store, cells_across(layout, item, side), other);
        UNROLLED
        for (int i = 0; i <= DIMENSION; i++) {
            planes[i][0] = own[i];
            UNROLLED
            for (int axis = 0; axis < DIMENSION; axis++)
                planes[i][1 + axis] = fused(load(AT(weights, side * DIMENSION + axis)),
                                            other[i] - own[i], planes[i][1 + axis]);
        }
    }
    scatter(gradient_rows(layout, cells), 0, GRADIENT_ENTRIES, (const real *)planes);
}
