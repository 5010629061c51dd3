#include "solver/simulation/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/kernels/sum.h"

// Each term is kept to 2^-90 of the largest.
static void sum_at_once(const Simulation *simulation, int quantities, local_index count,
                        const double *values, double *sums) {
    const Mirror *mirror = &simulation->sums;
    PartialSums *partial = mirror->host;
    *partial = (PartialSums){};
    mirror_update_device(mirror);
    raise_largest(quantities, count, values, mirror->device);
    mirror_update_host(mirror);
    MPI_Allreduce(MPI_IN_PLACE, partial->largest, quantities, MPI_INT64_T, MPI_MAX,
                  simulation->comm);
    for (int i = 0; i < quantities; i++) {
        double largest = 0;
        memcpy(&largest, &partial->largest[i], sizeof largest);
        int exponent = 0;
        frexp(largest + 0x1p-900, &exponent); // the scale must not overflow
        partial->scale[i] = isfinite(largest) ? ldexp(1, LIMB_BITS - exponent) : (double)NAN;
    }
    mirror_update_device(mirror);
    add_limbs(quantities, count, values, mirror->device);
    mirror_update_host(mirror);
    MPI_Allreduce(MPI_IN_PLACE, partial->limbs, quantities * LIMBS, MPI_INT64_T, MPI_SUM,
                  simulation->comm);
    for (int i = 0; i < quantities; i++) {
        double sum = 0;
        for (int limb = LIMBS - 1; limb >= 0; limb--)
            sum = ldexp(sum, -LIMB_BITS) + (double)partial->limbs[i][limb];
        sums[i] = sum / partial->scale[i];
    }
}

void device_sums(const Simulation *simulation, int quantities, local_index count,
                 const double *values, double *sums) {
    for (int done = 0; done < quantities; done += SUMS_AT_ONCE)
        sum_at_once(simulation, quantities - done < SUMS_AT_ONCE ? quantities - done : SUMS_AT_ONCE,
                    count, values + (ptrdiff_t)done * count, sums + done);
}

void host_sums(const Simulation *simulation, int quantities, local_index count,
               const double *values, double *sums) {
    size_t bytes = (size_t)quantities * (size_t)count * sizeof *values;
    double *terms = device_adopt(memcpy(pages_allocate(bytes), values, bytes), bytes);
    device_sums(simulation, quantities, count, terms, sums);
    device_release(terms, bytes);
}

VolumeMeans volume_means(const Simulation *simulation) {
    VolumeMeans means = {};
    int count = count_integral_rows(simulation->sizes);
    device_sums(simulation, count, simulation->store->cell_count, simulation->store->integrals,
                means.of);
    for (int i = INTEGRAL_VOLUME + 1; i < count; i++)
        means.of[i] /= means.of[INTEGRAL_VOLUME];
    return means;
}

Hash state_hash(Simulation *simulation) {
    const Domain *domain = &simulation->discretisation.domain;
    const double *state = simulation_fetch_state(simulation);
    size_t variables = (size_t)simulation->variables;
    Hash sum = {};
    for (local_index cell = 0; cell < domain->owned_count; cell++, state += variables)
        hash_add(&sum, hash_bytes((uint64_t)mesh_cell(&domain->mesh, cell)->id, state,
                                  variables * sizeof *state));
    return hash_total(simulation->comm, sum);
}

LimiterCounts limiter_counts(Simulation *simulation) {
    mirror_update_host(&simulation->events);
    const CellEvents *events = simulation->events.host;
    LimiterCounts own = {};
    for (local_index cell = 0; cell < simulation->store->cell_count; cell++) {
        own.cells += events[cell].limited > 0;
        own.events += events[cell].limited;
    }
    return (LimiterCounts){comm_sum(simulation->comm, own.cells),
                           comm_sum(simulation->comm, own.events)};
}
