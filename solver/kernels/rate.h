// The time step.
#pragma once

#include "solver/kernels/update.h"

// On a cube of side h this is (|u| + |v| + |w| + 3 c) / h + 36 diffusivity / h^2.
INLINE real rate_by_faces(const Gas *gas, const PointState *state, const real metrics[METRICS]) {
    real surface = metrics[METRIC_SURFACE_SPAN];
    double diffusion = gas->conduction * (gas->gamma - 1); // gamma / Prandtl
    real diffusivity = (diffusion > 4.0 / 3 ? diffusion : 4.0 / 3) *
                       viscosity(gas, state->temperature) * state->inverse_density;
    real rate = surface * fused(4 * metrics[METRIC_VISCOUS_PACE] * diffusivity, surface,
                                sound_speed(gas, state));
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        rate = fused(magnitude(state->velocity[axis]), metrics[METRIC_SPAN + axis], rate);
    return rate * metrics[METRIC_PACE];
}

// UCNS3D's measure, so that its CFL numbers keep their meaning. It uses the inscribed radius, and
// adds viscosity to conductivity with the gas constant of air if the stream is 10 or faster along
// x.
INLINE real rate_as_ucns3d(const Store *store, const PointState *state,
                           const real metrics[METRICS]) {
    const Gas *gas = &store->gas;
    real inverse_radius = metrics[METRIC_SURFACE_SPAN] * (2.0 / DIMENSION);
    real speed = splat(0);
    UNROLLED
    for (int axis = 0; axis < DIMENSION; axis++)
        speed = larger(speed, magnitude(state->velocity[axis]));
    double gas_constant = store->free_stream.velocity[0] < 10 ? 1 : 287.052874;
    real diffusion = (1 + gas->conduction * gas_constant) / 2 * viscosity(gas, state->temperature);
    return DIMENSION * inverse_radius *
           fused(diffusion, inverse_radius, speed + sound_speed(gas, state));
}

// Keeps each cell's rate, and returns the item's largest.
INLINE double item_rate(const Store *store, Item item) {
    const Layout *layout = &store->layout;
    double *stored = CELL_PART(double, layout, item, PART_METRICS);
    real mean[VARIABLES];
    real metrics[METRICS];
    gather(state_rows(layout, 0, item_cells(layout, item)), 0, VARIABLES, mean);
    load_entries(stored, METRICS, metrics);
    PointState state;
    set_state(&store->gas, mean, 1 / mean[DENSITY], &state);
    real rate = store->step_rule == STEP_RULE_UCNS3D ? rate_as_ucns3d(store, &state, metrics)
                                                     : rate_by_faces(&store->gas, &state, metrics);
    put(AT(stored, METRIC_RATE), rate);

    mask physical = is_physical(mean);
    if (!all_lanes(physical))
        note_failures(store, item, 0, physical);
    int32_t failed = 0;
#pragma omp atomic read
    failed = *store->any_failed;
    if (failed)
        return __builtin_inf();
    double largest = 0;
    for (int lane = 0; lane < LANES; lane++)
        largest = LANE(rate, lane) > largest ? LANE(rate, lane) : largest;
    return largest;
}
