// Integer maxima and sums over the items of a loop. They are exact in any order, so items combine
// their values atomically, in memory that stays resident. OpenMP's own reductions would allocate
// and copy for each launch.
#pragma once

#include "solver/execution/execution.h"

enum {
    REDUCTION_VALUES = 2, // that one loop can reduce
    // Atomics on one address are serial. So a device's items first compete for one of this many
    // partial maxima, and only the few that raise theirs go on to the result.
    PARTIAL_MAXIMA = ON_DEVICE ? 256 : 1,
    // All accumulators are zeroed by one copy, once each has served a loop.
    ACCUMULATOR_COUNT = ON_DEVICE ? 16 : 1,
};

typedef struct {
    uint64_t values[REDUCTION_VALUES]; // the results; a maximum is the first
    uint64_t partial_maxima[PARTIAL_MAXIMA];
} Accumulator;

enum { REDUCTION_BYTES = sizeof(Accumulator) * ACCUMULATOR_COUNT };

typedef struct {
    Mirror accumulators; // Accumulator [ACCUMULATOR_COUNT]
    int used_count;      // since they were last zeroed
} Reduction;

// Release it with reduction_free.
Reduction *reduction_create(void);
void reduction_free(Reduction *reduction);

// Returns a zeroed accumulator in device memory, for one loop.
Accumulator *reduction_begin(Reduction *reduction);
// After that loop, returns its [REDUCTION_VALUES] results, valid until the next reduction_begin.
const uint64_t *reduction_fetch_values(const Reduction *reduction);

// Returns whether `value` exceeded `*max`.
INLINE bool raise_max(uint64_t *max, uint64_t value) {
    uint64_t previous = 0;
#pragma omp atomic read
    previous = *max;
    if (value <= previous)
        return false;
#pragma omp atomic compare capture
    {
        previous = *max;
        if (*max < value) {
            *max = value;
        }
    }
    return value > previous;
}

INLINE void reduce_max(Accumulator *accumulator, uint32_t item_index, uint64_t value) {
    if (!ON_DEVICE || raise_max(&accumulator->partial_maxima[item_index % PARTIAL_MAXIMA], value))
        raise_max(&accumulator->values[0], value);
}

// Adds modulo 2^64. Every call is an atomic on one address, so an item should cover many values.
INLINE void reduce_sum(Accumulator *accumulator, int value_index, uint64_t value) {
#pragma omp atomic update
    accumulator->values[value_index] += value;
}
