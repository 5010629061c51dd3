#include "bench/prediction/costs.h"

#include <math.h>

#include "verify/records.h"

// The mean rank's work in a stage, and the launches that it takes on a device.
typedef struct {
    double amount, launches;
} Load;

typedef struct {
    Load phase[PHASES], boundary, update, pack;
} Loads;

static void add_work(Load *load, double amount, double launches, double fraction) {
    load->amount += fraction * amount;
    load->launches += fraction * launches;
}

static Loads mean_loads(const Workload *workload) {
    double share = 1.0 / workload->part_count;
    Loads loads = {};
    for (int rank = 0; rank < workload->part_count; rank++) {
        const Part *part = &workload->parts[rank];
        LaunchCounts counts = count_launches(workload, part);
        add_work(&loads.update, part->cells, counts.update, share);
        add_work(&loads.boundary, part->boundary.amount, counts.boundary, share);
        for (Phase phase = 0; phase < PHASES; phase++) {
            add_work(&loads.phase[phase], part->inner[phase].amount + part->rim[phase].amount,
                     counts.inner[phase] + counts.rim[phase], share);
            add_work(&loads.pack, 0, counts.send[phase] + counts.receive[phase], share);
        }
    }
    // Each byte is packed by one rank and unpacked by another.
    for (Phase phase = 0; phase < PHASES; phase++)
        for (size_t at = 0; at < workload->message_count[phase]; at++)
            loads.pack.amount += 2 * share * workload->messages[phase][at].bytes;
    return loads;
}

typedef struct {
    const json_t *kernels;
    double stages, launch;
} Timings;

// The cost of a launch may be an assumption, so it is never taken for more than half of a measured
// time.
static double unit_cost(Timings timings, const char *kernel, Load load, double if_idle) {
    double seconds = record_number(json_object_get(timings.kernels, kernel), "seconds_per_step") /
                     timings.stages;
    double working = fmax(seconds - load.launches * timings.launch, seconds / 2);
    return load.amount > 0 ? working / load.amount : if_idle;
}

// A read and a write at the rate that reconstruction streams operators, and the way to the host.
static double estimated_packing(const Costs *costs, const Request *request) {
    return 2 * costs->phase[PHASE_RECONSTRUCTION] +
           (costs->on_gpu ? 1 / request->link_bandwidth : 0);
}

// `measured` is 0 if no run has measured it.
static double get_launch_seconds(const Request *request, double measured) {
    return isfinite(request->launch_seconds) ? request->launch_seconds
           : measured > 0                    ? measured
                                             : DEFAULT_LAUNCH_SECONDS;
}

Costs costs_measured(const json_t *run, const Workload *workload, bool on_gpu,
                     const Request *request) {
    double launch = record_number(json_object_get(run, "ceilings"), "launch_seconds");
    Costs costs = {.launch = !on_gpu      ? 0
                             : launch > 0 ? launch
                                          : get_launch_seconds(request, 0),
                   .on_gpu = on_gpu};
    Timings timings = {json_object_get(run, "kernels"), workload->stages, costs.launch};
    Loads loads = mean_loads(workload);
    costs.phase[PHASE_RECONSTRUCTION] =
        unit_cost(timings, "reconstruction", loads.phase[PHASE_RECONSTRUCTION], 0);
    costs.phase[PHASE_FLUX] = unit_cost(timings, "flux", loads.phase[PHASE_FLUX], 0);
    costs.boundary_point = unit_cost(timings, "boundary", loads.boundary, costs.phase[PHASE_FLUX]);
    costs.cell_update = unit_cost(timings, "update", loads.update, 0);
    costs.packed_byte =
        unit_cost(timings, "halo_pack", loads.pack, estimated_packing(&costs, request));
    return costs;
}

Costs costs_carried(Costs measured, double slowdown, bool on_gpu, const Request *request) {
    Costs costs = {.boundary_point = slowdown * measured.boundary_point,
                   .cell_update = slowdown * measured.cell_update,
                   .launch = on_gpu ? get_launch_seconds(request, measured.launch) : 0,
                   .on_gpu = on_gpu};
    for (Phase phase = 0; phase < PHASES; phase++)
        costs.phase[phase] = slowdown * measured.phase[phase];
    // A GPU's packing goes by its link to the host, whatever its memory's bandwidth.
    costs.packed_byte = on_gpu != measured.on_gpu ? estimated_packing(&costs, request)
                                                  : measured.packed_byte * (on_gpu ? 1 : slowdown);
    return costs;
}
