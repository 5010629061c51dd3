#include "solver/execution/reduction.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

Reduction *reduction_create(void) {
    Reduction *reduction = NEW(Reduction, 1);
    reduction->accumulators = mirror_create_pinned(REDUCTION_BYTES);
    return reduction;
}

void reduction_free(Reduction *reduction) {
    mirror_free(&reduction->accumulators);
    free(reduction);
}

Accumulator *reduction_begin(Reduction *reduction) {
    const Mirror *accumulators = &reduction->accumulators;
    if (reduction->used_count == ACCUMULATOR_COUNT) {
        memset(accumulators->host, 0, accumulators->bytes);
        mirror_update_device(accumulators);
        reduction->used_count = 0;
    }
    return (Accumulator *)accumulators->device + reduction->used_count++;
}

const uint64_t *reduction_fetch_values(const Reduction *reduction) {
    Accumulator *host = (Accumulator *)reduction->accumulators.host + reduction->used_count - 1;
    Accumulator *device = (Accumulator *)reduction->accumulators.device + reduction->used_count - 1;
    mirror_update_host(&(Mirror){.host = host, .device = device, .bytes = sizeof host->values});
    return host->values;
}
