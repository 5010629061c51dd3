#include "solver/system/flags.h"

#include "solver/base/index.h"
#include "solver/system/cpus.h"

typedef struct {
    hwloc_topology_t topology;
    const RankSeen *ranks;
    int count;
} NodeSeen;

static hwloc_obj_t first_core(const NodeSeen *node) {
    int depth = hwloc_get_type_or_below_depth(node->topology, HWLOC_OBJ_CORE);
    return hwloc_get_obj_by_depth(node->topology, depth, 0);
}

// Two hardware threads of a core are one core.
static bool shares_a_core(const NodeSeen *node, const RankSeen *rank) {
    for (hwloc_obj_t core = first_core(node); core; core = core->next_cousin) {
        if (!hwloc_bitmap_intersects(core->cpuset, rank->cpus))
            continue;
        for (const RankSeen *other = node->ranks; other < node->ranks + node->count; other++)
            if (other != rank && hwloc_bitmap_intersects(core->cpuset, other->cpus))
                return true;
    }
    return false;
}

static bool has_too_few_cores(const NodeSeen *node, const RankSeen *rank) {
    int cores = 0;
    for (hwloc_obj_t core = first_core(node); core; core = core->next_cousin)
        cores += hwloc_bitmap_intersects(core->cpuset, rank->cpus);
    return cores < rank->threads;
}

static bool shares_a_gpu(const NodeSeen *node, const RankSeen *rank) {
    for (const RankSeen *other = node->ranks; other < node->ranks + node->count; other++)
        if (other != rank && pci_address_same(other->gpu, rank->gpu))
            return true;
    return false;
}

static bool is_far_from_gpu(const NodeSeen *node, const RankSeen *rank) {
    hwloc_obj_t gpu = hwloc_get_pcidev_by_busidstring(node->topology, rank->gpu.text);
    if (!gpu)
        return false;
    // The complete set keeps the CPUs that the job may not use, which may be all the near ones.
    hwloc_obj_t above = hwloc_get_non_io_ancestor_obj(node->topology, gpu);
    return !hwloc_bitmap_iszero(above->complete_cpuset) &&
           !hwloc_bitmap_isincluded(rank->cpus, above->complete_cpuset);
}

static bool spans_numa_nodes(const NodeSeen *node, const RankSeen *rank) {
    hwloc_bitmap_t numa = cpus_numa_nodes(node->topology, rank->cpus);
    bool spans = hwloc_bitmap_weight(numa) > 1;
    hwloc_bitmap_free(numa);
    return spans;
}

static bool has_far_memory(const NodeSeen *node, const RankSeen *rank) {
    hwloc_bitmap_t near = hwloc_bitmap_alloc();
    hwloc_cpuset_to_nodeset(node->topology, rank->cpus, near);
    bool is_far = !hwloc_bitmap_isincluded(rank->memory, near);
    hwloc_bitmap_free(near);
    return is_far;
}

static const struct {
    const char *kind, *detail;
    bool (*holds)(const NodeSeen *node, const RankSeen *rank);
} FAULTS[] = {
    {"shared cores", "may run on another rank's core", shares_a_core},
    {"shared cores", "more threads than cores", has_too_few_cores},
    {"shared GPUs", "on another rank's GPU", shares_a_gpu},
    {"far placement", "not on the cores nearest to the GPU", is_far_from_gpu},
    {"far placement", "may run in more than one NUMA node", spans_numa_nodes},
    {"far placement", "memory bound to a far NUMA node", has_far_memory},
};

void placement_find_flags(hwloc_topology_t topology, const char *host, const RankSeen *ranks,
                          int count, json_t *flags) {
    NodeSeen node = {topology, ranks, count};
    hwloc_bitmap_t faulty = hwloc_bitmap_alloc();
    for (size_t fault = 0; fault < COUNT_OF(FAULTS); fault++) {
        hwloc_bitmap_zero(faulty);
        for (int at = 0; at < count; at++)
            if (FAULTS[fault].holds(&node, &ranks[at]))
                hwloc_bitmap_set(faulty, (unsigned)ranks[at].rank);
        char *list = cpus_text(faulty);
        if (list[0])
            json_array_append_new(flags, json_sprintf("%s: rank%s %s on %s: %s", FAULTS[fault].kind,
                                                      hwloc_bitmap_weight(faulty) > 1 ? "s" : "",
                                                      list, host, FAULTS[fault].detail));
        free(list);
    }
    hwloc_bitmap_free(faulty);
}
