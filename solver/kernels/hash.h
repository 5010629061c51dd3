// A hash of the owned cells' averages, reduced where they live.
#pragma once

#include "solver/kernels/store.h"

// Sums over cells, so neither their order nor their spread over ranks matters.
typedef struct {
    // The halves of the sum of the cells' hashes: some MPI libraries saturate a sum that overflows.
    uint64_t low, high;
    uint64_t non_finite; // cells with an infinity or a NaN
} StateSums;

// `ids` is [cell_count], in device memory.
StateSums hash_states(const Store *host, const global_index *ids);
