#include "solver/instruments/probes.h"

// A ceiling belongs to the processor, so a scalar variant too is measured against full vectors.
#ifndef LOCKSTEP_OFFLOAD
#undef LOCKSTEP_ONE_LANE
#endif
#include "solver/execution/execution.h"

enum {
    // An item takes RUN vectors from each of STREAMS distant places, to keep many loads in flight.
    // On a device, neighbouring threads must read neighbouring values.
    STREAMS = ON_DEVICE ? 8 : 4,
    RUN = ON_DEVICE ? 1 : 256,
    ITEM_VALUES = RUN * LANES,
    // Independent sums: enough to fill every pipeline, and few enough to stay in registers.
    CHAINS = ON_DEVICE            ? 8
             : TERMS_PER_PASS > 2 ? 24
                                  : 12,
    ROUNDS = 1024,
};

// Never stores, since all values are positive; but the compiler has to compute the sums.
INLINE void keep(const real *sums, int count, double *values) {
    real total = sums[0];
    UNROLLED
    for (int i = 1; i < count; i++)
        total += sums[i];
    if (!all_lanes(total > 0))
        put(values, total);
}

double probe_fill(const ProbeData *data) {
    double *values = data->values;
    size_t items = data->bytes / sizeof(double) / ITEM_VALUES;
    IN_PARALLEL(values)
    for (size_t item = 0; item < items; item++)
        for (size_t at = item * ITEM_VALUES; at < (item + 1) * ITEM_VALUES; at++)
            values[at] = (double)(at + 1);
    return (double)data->bytes;
}

double probe_read(const ProbeData *data) {
    double *values = data->values;
    size_t length = data->bytes / sizeof(double) / STREAMS;
    IN_PARALLEL(values)
    for (size_t item = 0; item < length / ITEM_VALUES; item++) {
        real sums[STREAMS] = {};
        for (size_t at = item * ITEM_VALUES; at < (item + 1) * ITEM_VALUES; at += LANES) {
            UNROLLED
            for (size_t stream = 0; stream < STREAMS; stream++)
                sums[stream] += load(values + stream * length + at);
        }
        keep(sums, STREAMS, values);
    }
    return (double)data->bytes;
}

// From the first half to the second. As in STREAM, a byte that is written counts once.
double probe_copy(const ProbeData *data) {
    enum { PAIRS = STREAMS / 2 };
    double *values = data->values;
    size_t length = data->bytes / sizeof(double) / STREAMS;
    IN_PARALLEL(values)
    for (size_t item = 0; item < length / ITEM_VALUES; item++) {
        for (size_t at = item * ITEM_VALUES; at < (item + 1) * ITEM_VALUES; at += LANES) {
            real taken[PAIRS];
            UNROLLED
            for (size_t pair = 0; pair < PAIRS; pair++)
                taken[pair] = load(values + pair * length + at);
            UNROLLED
            for (size_t pair = 0; pair < PAIRS; pair++)
                put(values + (PAIRS + pair) * length + at, taken[pair]);
        }
    }
    return (double)data->bytes;
}

double probe_arithmetic(const ProbeData *data) {
    double *values = data->values;
    size_t items = data->items;
    IN_PARALLEL(values)
    for (size_t item = 0; item < items; item++) {
        real term = load(values) + (double)item;
        real sums[CHAINS];
        UNROLLED
        for (size_t chain = 0; chain < CHAINS; chain++)
            sums[chain] = load(values + chain * LANES);
        for (int round = 0; round < ROUNDS; round++) {
            UNROLLED
            for (int chain = 0; chain < CHAINS; chain++)
                sums[chain] = fused(sums[chain], splat(0.75), term);
        }
        keep(sums, CHAINS, values);
    }
    return (double)(items * 2 * LANES * CHAINS * ROUNDS);
}

double probe_launch(const ProbeData *data) {
    double *values = data->values;
    IN_PARALLEL(values)
    for (int item = 0; item < 1; item++)
        values[item] = 1;
    return 1;
}
