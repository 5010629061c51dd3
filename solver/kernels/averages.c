// The loops over the kernels that need no polynomial. Compiled once for each DIMENSION.
#include "solver/kernels/check.h"
#include "solver/kernels/gradient.h"
#include "solver/kernels/rate.h"

static void FOR_ANY_DEGREE(gradients)(const Store *host, Range blocks) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    IN_PARALLEL(store)
    for (uint32_t index = 0; index < items; index++)
        gradient_item(store, item_at(first, index));
}

// Scalars travel with a launch; a structure would need a transfer of its own. So the weights are
// looked up on the device.
INLINE Stage stage_of(const Store *store, int index, double step) {
    return (Stage){index, store->method.stages[index], step};
}

// An item's rate is never negative or NaN, so its bits are ordered as it is.
INLINE void reduce_rate(const Store *store, Item item, Accumulator *accumulator, uint32_t index) {
    double rate = item_rate(store, item);
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &rate, sizeof bits);
    reduce_max(accumulator, index, bits);
}

static double fetch_largest_rate(const Store *host) {
    uint64_t bits = reduction_fetch_values(host->reduction)[0];
    double rate = 0;
    __builtin_memcpy(&rate, &bits, sizeof rate);
    return rate;
}

INLINE void pack_item_averages(const Store *store, Item item, SendMap map) {
    int width = VARIABLES + store->sizes.scalars;
    for (int lane = 0; lane < item_cell_count(&store->layout, item); lane++) {
        local_index cell = item_cells(&store->layout, item)[lane];
        for (local_index offset = map.rows[cell]; offset < map.rows[cell + 1]; offset++)
            for (int entry = 0; entry < width; entry++)
                map.buffer[(ptrdiff_t)map.rows[offset] * width + entry] =
                    cell_record(&store->layout, RECORD_STATE, VARIABLES, entry / VARIABLES,
                                cell)[entry % VARIABLES];
    }
}

static double FOR_ANY_DEGREE(update)(const Store *host, Range blocks, StageUpdate update) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    int stage = update.stage;
    double step = update.step;
    const local_index *send_rows = update.send_map.rows;
    double *send_buffer = update.send_map.buffer;
    Accumulator *accumulator = update.computes_rate ? reduction_begin(host->reduction) : nullptr;
    IN_PARALLEL_LIGHT(store, send_rows, send_buffer, accumulator)
    for (uint32_t index = 0; index < items; index++) {
        Item item = item_at(first, index);
        if (!has_cells(store, item))
            continue;
        update_item(store, item, stage_of(store, stage, step));
        if (send_rows)
            pack_item_averages(store, item, (SendMap){send_rows, send_buffer});
        if (accumulator)
            reduce_rate(store, item, accumulator, index);
    }
    return accumulator ? fetch_largest_rate(host) : 0;
}

static bool FOR_ANY_DEGREE(check)(const Store *host, Range blocks, int stage, double step,
                                  bool first_check) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    Accumulator *accumulator = reduction_begin(host->reduction);
    IN_PARALLEL(store, accumulator)
    for (uint32_t index = 0; index < items; index++)
        if (has_cells(store, item_at(first, index)) &&
            check_item(store, item_at(first, index), stage_of(store, stage, step), first_check))
            reduce_max(accumulator, index, 1);
    return reduction_fetch_values(host->reduction)[0];
}

static void FOR_ANY_DEGREE(restore)(const Store *host, Range blocks) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    IN_PARALLEL(store)
    for (uint32_t index = 0; index < items; index++)
        if (has_cells(store, item_at(first, index)))
            restore_item(store, item_at(first, index));
}

static double FOR_ANY_DEGREE(largest_rate)(const Store *host, Range blocks) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    Accumulator *accumulator = reduction_begin(host->reduction);
    IN_PARALLEL(store, accumulator)
    for (uint32_t index = 0; index < items; index++)
        if (has_cells(store, item_at(first, index)))
            reduce_rate(store, item_at(first, index), accumulator, index);
    return fetch_largest_rate(host);
}

const AverageKernels FOR_ANY_DEGREE(kernels) = {FOR_ANY_DEGREE(gradients), FOR_ANY_DEGREE(update),
                                                FOR_ANY_DEGREE(check), FOR_ANY_DEGREE(restore),
                                                FOR_ANY_DEGREE(largest_rate)};
