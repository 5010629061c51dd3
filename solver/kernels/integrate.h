// Each cell's share of the history. Kinetic energy and dissipation come from the polynomials, since
// products of averages would be only second-order accurate.
#pragma once

#include "solver/kernels/polynomial.h"
#include "solver/kernels/update.h"
#include "solver/physics/viscous.h"

enum { POINTS_AHEAD = 8 };

INLINE void add_integrands(const Gas *gas, const PointState *state, real weight,
                           real integrals[INTEGRALS]) {
    real kinetic = 0.5 * state->density * dot(state->velocity, state->velocity, DIMENSION);
    real solenoidal;
    real dilatational;
    dissipation_rates(gas, state, &solenoidal, &dilatational);
    // The limiter answers for face points only; a point inside may be unphysical, and adds nothing.
    mask physical = (state->density > 0) & (state->pressure > 0);
    integrals[INTEGRAL_KINETIC_ENERGY] += choose(physical, weight * kinetic, splat(0));
    integrals[INTEGRAL_SOLENOIDAL_DISSIPATION] += choose(physical, weight * solenoidal, splat(0));
    integrals[INTEGRAL_DILATATIONAL_DISSIPATION] +=
        choose(physical, weight * dilatational, splat(0));
}

// The scattered rows that an item will gather, for every `stride`-th lane from `first` on.
INLINE void prefetch_rows(const Layout *layout, Item item, int first, int stride) {
    const local_index *cells = item_cells(layout, item);
    const local_index *faces = CELL_PART(const local_index, layout, item, PART_SIDE_FACE);
    for (int lane = first; lane < LANES; lane += stride) {
        prefetch_polynomial(layout, cells[lane]);
        prefetch(cell_record(layout, RECORD_FRAME, SYMMETRIC_ENTRIES, 0, cells[lane]));
        prefetch(cell_record(layout, RECORD_STATE, VARIABLES, 0, cells[lane]));
        for (int side = 0; side < block_shape(layout, item.block).sides; side++)
            prefetch(cell_record(layout, RECORD_FLUX, VARIABLES, 0, AT(faces, side)[lane]));
    }
}

INLINE void store_integral(const Store *store, Item item, int row, real integral) {
    const local_index *cells = item_cells(&store->layout, item);
    for (int lane = 0; lane < item_cell_count(&store->layout, item); lane++)
        store->integrals[(ptrdiff_t)row * store->cell_count + cells[lane]] = LANE(integral, lane);
}

// `rate` is the inverse of the local time step.
INLINE void integrate_scalar_sheet(const Store *store, Item item, int sheet, real volume,
                                   real rate) {
    real mean[VARIABLES];
    real inflow[VARIABLES];
    gather(state_rows(&store->layout, sheet, item_cells(&store->layout, item)), 0, VARIABLES, mean);
    net_inflow(store, item, sheet, inflow);
    int first_scalar = (sheet - 1) * VARIABLES;
    for (int column = 0; column < VARIABLES && first_scalar + column < store->sizes.scalars;
         column++) {
        real scale = mean[column] * rate;
        const real integrals[SCALAR_INTEGRALS] = {[SCALAR_MASS] = volume * mean[column],
                                                  [SCALAR_SQUARED_RESIDUAL] =
                                                      inflow[column] * inflow[column] / volume,
                                                  [SCALAR_SQUARED_SCALE] = volume * scale * scale};
        for (ScalarIntegral integral = 0; integral < SCALAR_INTEGRALS; integral++)
            store_integral(store, item,
                           get_scalar_integral_row(store->sizes, integral, first_scalar + column),
                           integrals[integral]);
    }
}

INLINE void integrate_item(const Store *store, Item item, Item next) {
    const Layout *layout = &store->layout;
    const local_index *cells = item_cells(layout, item);
    real mean[VARIABLES];
    gather(state_rows(layout, 0, cells), 0, VARIABLES, mean);
    const double *metrics = CELL_PART(const double, layout, item, PART_METRICS);
    real volume = load(AT(metrics, METRIC_VOLUME));
    real rate = load(AT(metrics, METRIC_RATE));
    for (int sheet = 1; sheet <= store->sizes.scalar_sheets; sheet++)
        integrate_scalar_sheet(store, item, sheet, volume, rate);
    real inflow[VARIABLES];
    net_inflow(store, item, 0, inflow);
    real mass_scale = mean[DENSITY] * rate;
    real energy_scale = mean[ENERGY] * rate;
    real integrals[INTEGRALS] = {
        [INTEGRAL_VOLUME] = volume,
        [INTEGRAL_MASS] = volume * mean[DENSITY],
        [INTEGRAL_ENERGY] = volume * mean[ENERGY],
        [INTEGRAL_SQUARED_RESIDUAL] = inflow[DENSITY] * inflow[DENSITY] / volume,
        [INTEGRAL_SQUARED_MOMENTUM_RESIDUAL] =
            dot(inflow + MOMENTUM, inflow + MOMENTUM, DIMENSION) / volume,
        [INTEGRAL_SQUARED_ENERGY_RESIDUAL] = inflow[ENERGY] * inflow[ENERGY] / volume,
        [INTEGRAL_SQUARED_MASS_SCALE] = volume * mass_scale * mass_scale,
        [INTEGRAL_SQUARED_ENERGY_SCALE] = volume * energy_scale * energy_scale};

    PolynomialBuffer buffer;
    CellPolynomial polynomial = fetch_polynomial(layout, cells, nullptr, &buffer);
    const double *points = CELL_PART(const double, layout, item, PART_HISTORY_POINTS);
    int point_count = block_shape(layout, item.block).history_points;
    for (int index = 0; index < point_count; index++) {
        FORGET_MEMORY();
        if (!ON_DEVICE)
            prefetch_rows(layout, next, index, point_count);
        const double *entries = AT(points, index * (SPACE + 1));
        if (!ON_DEVICE)
            prefetch_bytes(AT(entries, POINTS_AHEAD * (SPACE + 1)), (SPACE + 1) * sizeof(real));
        real point[SPACE + 1];
        load_entries(entries, SPACE + 1, point);
        PointState state;
        state_at(&store->gas, polynomial, point, true, HAS_USUAL_KERNELS, &state);
        add_integrands(&store->gas, &state, point[SPACE], integrals);
    }
    UNROLLED
    for (int integral = 0; integral < INTEGRALS; integral++)
        store_integral(store, item, integral, integrals[integral]);
}
