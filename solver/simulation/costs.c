#include "solver/simulation/costs.h"

#include "solver/base/collective.h"
#include "solver/instruments/gather.h"
#include "solver/instruments/model.h"

static void add_sizes(json_t *record, const Simulation *simulation) {
    MPI_Comm comm = simulation->comm;
    const Domain *domain = &simulation->discretisation.domain;
    set_count(record, "unknowns", domain->mesh.global_cells * simulation->sizes.terms);
    set_count(record, "quadrature_points",
              (int64_t)comm_sum_real(comm, simulation->workload.own_points));
    set_real(record, "cost_imbalance", simulation->discretisation.operators.imbalance);
    json_object_set_new(record, "cells_per_rank", gather_counts(comm, domain->owned_count));
    set_count(record, "operator_bytes", comm_sum(comm, (global_index)simulation->operator_bytes));
}

static void add_work(json_t *record, const Simulation *simulation, int64_t timed_steps) {
    MPI_Comm comm = simulation->comm;
    for (Region region = FIRST_KERNEL_REGION; region < REGION_COUNT; region++) {
        json_t *kernel = json_object_get(json_object_get(record, "kernels"), region_name(region));
        Cost cost = kernel_cost(region, &simulation->workload, simulation->settings);
        set_real(kernel, "flops_per_step", comm_sum_real(comm, cost.flops));
        set_real(kernel, "bytes_per_step", comm_sum_real(comm, cost.bytes));
    }
    const Tally *tally = &simulation->timer.tally;
    json_t *bytes = gather_counts(comm, tally->sent_bytes / timed_steps);
    json_t *messages = gather_counts(comm, tally->sent_messages / timed_steps);
    json_object_set_new(
        record, "halo",
        json_pack("{so so}", "bytes_per_step", bytes, "messages_per_step", messages));
}

void costs_add_to_record(json_t *record, const Simulation *simulation, int64_t timed_steps) {
    add_sizes(record, simulation);
    timings_add_to_record(record, simulation->comm, &simulation->timer, &simulation->instruments,
                          EXPLICIT_KERNELS, timed_steps);
    if (timed_steps > 0)
        add_work(record, simulation, timed_steps);
}

void costs_add_offload(json_t *record, const Simulation *simulation, DeviceTraffic before,
                       DeviceTraffic after, int64_t timed_steps) {
    if (!ON_DEVICE)
        return;
    json_t *offload =
        json_pack("{ss so}", "halos", simulation->averages.direct ? "direct" : "staged",
                  "memory_bytes", gather_counts(simulation->comm, (int64_t)device_peak_bytes()));
    static const char *const KEYS[] = {"launches_per_step", "copies_per_step",
                                       "bytes_to_device_per_step", "bytes_from_device_per_step"};
    int64_t counts[] = {after.launches - before.launches, after.copies - before.copies,
                        after.bytes_to_device - before.bytes_to_device,
                        after.bytes_from_device - before.bytes_from_device};
    MPI_Allreduce(MPI_IN_PLACE, counts, COUNT_OF(counts), MPI_INT64_T, MPI_MAX, simulation->comm);
    for (size_t at = 0; timed_steps > 0 && at < COUNT_OF(counts); at++)
        set_real(offload, KEYS[at], (double)counts[at] / (double)timed_steps);
    json_object_set_new(record, "offload", offload);
}
