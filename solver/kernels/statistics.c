#include "solver/kernels/statistics.h"

// Works on departures from the mean so far, since sums of squares would cancel at a low Mach
// number.
INLINE void add_flow(const Store *store, const double *state, double share, CellStatistics *mean) {
    int dimension = store->sizes.dimension;
    double density = state[0];
    Vector3 now = {
        {state[1] / density, state[2] / density, dimension == 3 ? state[3] / density : 0}};
    double kinetic = density * vector_dot(now, now) / 2;
    double pressure = (store->gas.gamma - 1) * (state[dimension + 1] - kinetic) - mean->pressure;
    Vector3 velocity = vector_subtract(now, mean->velocity);
    UNROLLED
    for (int i = 0; i < SYMMETRIC_ENTRIES; i++) { // xx yy zz xy yz xz
        double product = velocity.at[i % SPACE] * velocity.at[(i + i / SPACE) % SPACE];
        mean->velocity_covariance[i] =
            (1 - share) * (mean->velocity_covariance[i] + share * product);
    }
    mean->pressure_variance = (1 - share) * (mean->pressure_variance + share * pressure * pressure);
    mean->density += share * (density - mean->density);
    mean->velocity = vector_add(mean->velocity, vector_scale(share, velocity));
    mean->pressure += share * pressure;
}

// rho Y
INLINE double scalar_density(const Store *store, local_index cell, int scalar) {
    int width = store->sizes.variables;
    return cell_record(&store->layout, RECORD_STATE, width, 1 + scalar / width,
                       cell)[scalar % width];
}

INLINE void add_cell(const Store *store, local_index cell, double share, CellStatistics *mean) {
    int width = store->sizes.variables;
    const double *state = cell_record(&store->layout, RECORD_STATE, width, 0, cell);
    add_flow(store, state, share, mean);
    for (int scalar = 0; scalar < store->sizes.scalars; scalar++) {
        ScalarStatistics *own = &mean->scalars[scalar];
        double departure = scalar_density(store, cell, scalar) / state[0] - own->mean;
        own->variance = (1 - share) * (own->variance + share * departure * departure);
        own->mean += share * departure;
    }
}

void add_to_statistics(const Store *host, void *cells, size_t bytes, double share) {
    const Store *store = host->on_device;
    local_index count = host->cell_count;
    char *rows = cells;
    IN_PARALLEL(store, rows)
    for (local_index cell = 0; cell < count; cell++)
        add_cell(store, cell, share, (void *)(rows + (size_t)cell * bytes));
}
