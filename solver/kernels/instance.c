// The loops over the kernels that use polynomials. Compiled once for each DIMENSION and DEGREE. A
// device has far more threads than a processor and fewer registers for each, so it takes the same
// work in smaller items.
#include "solver/kernels/fit_loops.h"
#include "solver/kernels/flux_loops.h"
#include "solver/kernels/integrate.h"

static void INSTANCE(integrate)(const Store *host, Range blocks) {
    const Store *store = host->on_device;
    local_index first = blocks.first;
    uint32_t items = item_count(blocks);
    IN_PARALLEL(store)
    for (uint32_t index = 0; index < items; index++)
        integrate_item(store, item_at(first, index), item_at(first, index + (index + 1 < items)));
}

extern const AverageKernels FOR_ANY_DEGREE(kernels);

const Kernels INSTANCE(kernels) = {INSTANCE(reconstruct), INSTANCE(demote), INSTANCE(fluxes),
                                   INSTANCE(integrate), &FOR_ANY_DEGREE(kernels)};
