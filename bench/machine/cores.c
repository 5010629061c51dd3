#include "bench/machine/cores.h"

#include <hwloc.h>
#include <limits.h>
#include <stdlib.h>

#include "verify/system/files.h"

// A container is often shown every core of its host, and given the time of a few.
static int quota_in_cores(void) {
    char *version_2 = file_read("/sys/fs/cgroup", "cpu.max"); // "QUOTA PERIOD" or "max PERIOD"
    char *quota_text = version_2 ? version_2 : file_read("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us");
    char *period_text = version_2 ? nullptr : file_read("/sys/fs/cgroup/cpu", "cpu.cfs_period_us");
    char *rest = "";
    long quota = quota_text ? strtol(quota_text, &rest, 10) : 0;
    long period = strtol(period_text ? period_text : rest, nullptr, 10);
    free(quota_text);
    free(period_text);
    return quota > 0 && period > 0 ? (int)((quota + period - 1) / period) : INT_MAX;
}

static Cores cores_of(hwloc_topology_t topology) {
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc_full();
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_PROCESS) != 0)
        hwloc_bitmap_fill(allowed);
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    int count = 0;
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, depth, 0); core;
         core = core->next_cousin)
        count += hwloc_bitmap_intersects(core->cpuset, allowed);
    hwloc_bitmap_free(allowed);
    int quota = quota_in_cores();
    count = quota < count ? quota : count;
    return (Cores){count > 0 ? count : 1,
                   count == hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE)};
}

Cores cores_find(void) {
    Cores cores = {1, false};
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0)
        return cores;
    if (hwloc_topology_load(topology) == 0)
        cores = cores_of(topology);
    hwloc_topology_destroy(topology);
    return cores;
}
