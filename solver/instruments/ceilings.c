#include "solver/instruments/ceilings.h"

#include <hwloc.h>
#include <math.h>
#include <omp.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"
#include "solver/execution/device.h"
#include "solver/execution/execution.h"
#include "solver/instruments/gather.h"
#include "solver/instruments/probes.h"

enum { CACHE_MULTIPLE = 8, LEAST_NODE_BYTES = 256 << 20, GPU_BYTES = 1 << 30 };
enum { ITEMS_PER_THREAD = 256, GPU_ITEMS = 1 << 21 };

static constexpr double SECONDS_PER_PROBE = 0.08;
static constexpr double LEAST_TRIAL_SECONDS = 0.005; // so that the barriers hardly count

// Collective. Widens `cpus` to those of all the node's ranks.
static void unite(MPI_Comm node, hwloc_bitmap_t cpus) {
    unsigned long words[256];
    hwloc_bitmap_to_ulongs(cpus, COUNT_OF(words), words);
    MPI_Allreduce(MPI_IN_PLACE, words, COUNT_OF(words), MPI_UNSIGNED_LONG, MPI_BOR, node);
    hwloc_bitmap_from_ulongs(cpus, COUNT_OF(words), words);
}

// Collective. Of the caches that the node's ranks can reach; 0 if the system does not say.
static size_t cache_bytes(MPI_Comm node) {
    hwloc_topology_t topology = nullptr;
    hwloc_topology_init(&topology);
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    bool known = hwloc_topology_load(topology) == 0;
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc_full();
    if (known)
        hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_PROCESS);
    unite(node, cpus);
    size_t bytes = 0;
    for (hwloc_obj_type_t type = HWLOC_OBJ_L2CACHE; known && type <= HWLOC_OBJ_L5CACHE; type++)
        for (hwloc_obj_t cache = nullptr;
             (cache = hwloc_get_next_obj_by_type(topology, type, cache));)
            if (hwloc_bitmap_intersects(cache->cpuset, cpus))
                bytes += cache->attr->cache.size;
    hwloc_bitmap_free(cpus);
    hwloc_topology_destroy(topology);
    return bytes;
}

static size_t host_array_bytes(MPI_Comm comm) {
    MPI_Comm node = comm_of_node(comm);
    size_t bytes = CACHE_MULTIPLE * cache_bytes(node);
    bytes = (bytes > LEAST_NODE_BYTES ? bytes : LEAST_NODE_BYTES) / (size_t)comm_size(node);
    MPI_Comm_free(&node);
    return (bytes + PROBE_UNIT - 1) / PROBE_UNIT * PROBE_UNIT;
}

// The best trial's work per second. A trial lasts until its last rank is done, so ranks that share
// a core or a device cannot each claim the whole of it.
static double best_rate(MPI_Comm comm, Probe *probe, const ProbeData *data) {
    double best = 0;
    double spent = 0;
    int passes = 1;
    for (int trial = 0; trial < 2 || spent < SECONDS_PER_PROBE; trial++) {
        MPI_Barrier(comm);
        double start = wall_seconds();
        double work = 0;
        for (int pass = 0; pass < passes; pass++)
            work += probe(data);
        work = comm_sum_real(comm, work);
        double seconds = wall_seconds() - start;
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, comm);
        best = fmax(best, work / seconds);
        spent += seconds;
        if (seconds < LEAST_TRIAL_SECONDS)
            passes *= 2;
    }
    return best;
}

// What a launch that does nothing, and a copy of one number, cost the slowest rank. These are
// means, since a step pays the mean.
static json_t *latencies(MPI_Comm comm, const ProbeData *data) {
    enum { CALLS = 500 };
    Mirror number = mirror_create(sizeof(double));
    probe_launch(data);
    double start = wall_seconds();
    for (int call = 0; call < CALLS; call++)
        probe_launch(data);
    double middle = wall_seconds();
    for (int call = 0; call < CALLS; call += 2) {
        mirror_update_device(&number);
        mirror_update_host(&number);
    }
    double seconds[] = {middle - start, wall_seconds() - middle};
    MPI_Allreduce(MPI_IN_PLACE, seconds, 2, MPI_DOUBLE, MPI_MAX, comm);
    mirror_free(&number);
    return json_pack("{sf sf}", "launch_seconds", seconds[0] / (double)CALLS, "copy_seconds",
                     seconds[1] / (double)CALLS);
}

json_t *ceilings_measure(MPI_Comm comm) {
    double start = wall_seconds();
    ProbeData data = {.bytes = device_is_gpu() ? GPU_BYTES : host_array_bytes(comm),
                      .items = device_is_gpu() ? GPU_ITEMS
                                               : ITEMS_PER_THREAD * (size_t)omp_get_max_threads()};
    data.values = device_adopt(pages_allocate(data.bytes), data.bytes);
    double array_bytes = comm_sum_real(comm, probe_fill(&data));
    double read = best_rate(comm, probe_read, &data);
    double copy = best_rate(comm, probe_copy, &data);
    double peak = best_rate(comm, probe_arithmetic, &data);
    json_t *calls = ON_DEVICE ? latencies(comm, &data) : json_object();
    device_release(data.values, data.bytes);
    json_t *ceilings =
        json_pack("{sf sf sf sf sI sf}", "bandwidth", fmax(read, copy), "read_bandwidth", read,
                  "copy_bandwidth", copy, "peak_flops", peak, "array_bytes",
                  (json_int_t)array_bytes, "seconds", wall_seconds() - start);
    json_object_update_new(ceilings, calls);
    return ceilings;
}
