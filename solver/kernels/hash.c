// Stored hashes depend on this arithmetic: a change needs a new version of hashes.csv.
#include "solver/kernels/hash.h"

#include "solver/kernels/shares.h"

// One to one, so a change to a single value always changes its cell's hash. The rotation brings the
// high bits down, where the product spreads them. The factor is 2^64 over the golden ratio, and
// odd.
INLINE uint64_t stir(uint64_t word) {
    return (word << 32 | word >> 32) * 0x9e3779b97f4a7c15U;
}

typedef struct {
    uint64_t hash;
    double sum; // finite only if every value is
} CellHash;

INLINE CellHash take_in(CellHash cell, double value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (CellHash){stir(cell.hash ^ bits), cell.sum + value};
}

// `width` is a constant, so that the flow's variables need no loop.
INLINE CellHash hash_cell(const Store *store, local_index cell, global_index id, int width) {
    CellHash result = {stir((uint64_t)id + 1), -0.0};
    const double *flow = cell_record(&store->layout, RECORD_STATE, width, 0, cell);
    for (int i = 0; i < width; i++)
        result = take_in(result, flow[i]);
    for (int i = 0; i < store->sizes.scalars; i++)
        result = take_in(result, cell_record(&store->layout, RECORD_STATE, width, 1 + i / width,
                                             cell)[i % width]);
    // With rotations and products alone, two cells' changes could cancel in the sum.
    result.hash = stir(result.hash ^ result.hash >> 29);
    return result;
}

StateSums hash_states(const Store *host, const global_index *ids) {
    const Store *store = host->on_device;
    local_index count = host->cell_count;
    int item_total = share_count(count);
    Accumulator *accumulator = reduction_begin(host->reduction);
    IN_PARALLEL(store, ids, accumulator)
    for (int item = 0; item < item_total; item++) {
        Share share = share_of(item, item_total, count);
        uint64_t hash_sum = 0;
        uint64_t non_finite_count = 0;
        for (local_index cell = (local_index)share.first; cell < share.end;
             cell += (local_index)share.stride) {
            CellHash own = store->sizes.dimension == 2 ? hash_cell(store, cell, ids[cell], 4)
                                                       : hash_cell(store, cell, ids[cell], 5);
            hash_sum += own.hash;
            non_finite_count += !(__builtin_fabs(own.sum) <= __DBL_MAX__);
        }
        reduce_sum(accumulator, 0, hash_sum);
        reduce_sum(accumulator, 1, non_finite_count);
    }
    const uint64_t *sums = reduction_fetch_values(host->reduction);
    return (StateSums){sums[0] & UINT32_MAX, sums[0] >> 32, sums[1]};
}
