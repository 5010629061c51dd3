#include "bench/placement/spread.h"

#include <stdlib.h>

#include "solver/base/memory.h"

typedef struct {
    hwloc_topology_t topology;
    hwloc_const_bitmap_t cores;
    int threads;
} Spread;

static int cores_in(const Spread *spread, hwloc_obj_t domain) {
    hwloc_bitmap_t inside = hwloc_bitmap_alloc();
    hwloc_bitmap_and(inside, domain->cpuset, spread->cores);
    int count = hwloc_bitmap_weight(inside);
    hwloc_bitmap_free(inside);
    return count;
}

// Each share is a run of neighbouring cores, and the runs start evenly apart.
static void cut_into_runs(const Spread *spread, hwloc_obj_t domain, int count,
                          hwloc_bitmap_t *shares) {
    int total = cores_in(spread, domain);
    int share = 0;
    int place = 0;
    for (hwloc_obj_t cpu = hwloc_get_obj_by_type(spread->topology, HWLOC_OBJ_PU, 0);
         cpu && share < count; cpu = cpu->next_cousin) {
        if (!hwloc_bitmap_isset(domain->cpuset, cpu->os_index) ||
            !hwloc_bitmap_isset(spread->cores, cpu->os_index))
            continue;
        int start = share * total / count;
        if (place >= start)
            hwloc_bitmap_set(shares[share], cpu->os_index);
        place++;
        share += place == start + spread->threads;
    }
}

// Deals shares to the children, each to the one where it has most room. Returns [arity] counts, or
// null if some share would have to lie across children.
static int *deal(const Spread *spread, hwloc_obj_t domain, int count) {
    int *dealt = NEW(int, domain->arity + 1);
    int *cores = NEW(int, domain->arity + 1);
    for (unsigned child = 0; child < domain->arity; child++)
        cores[child] = cores_in(spread, domain->children[child]);
    for (int share = 0; share < count && dealt; share++) {
        unsigned best = 0;
        for (unsigned child = 1; child < domain->arity; child++)
            if (cores[child] * (dealt[best] + 1) > cores[best] * (dealt[child] + 1))
                best = child;
        if (++dealt[best] * spread->threads > cores[best]) {
            free(dealt);
            dealt = nullptr;
        }
    }
    free(cores);
    return dealt;
}

static void spread_within(const Spread *spread, hwloc_obj_t domain, int count,
                          hwloc_bitmap_t *shares) {
    if (count == 0)
        return;
    int *dealt = deal(spread, domain, count);
    if (!dealt)
        cut_into_runs(spread, domain, count, shares);
    for (unsigned child = 0; dealt && child < domain->arity; child++) {
        spread_within(spread, domain->children[child], dealt[child], shares);
        shares += dealt[child];
    }
    free(dealt);
}

void cores_spread(hwloc_topology_t topology, hwloc_const_bitmap_t cores, int threads, int count,
                  hwloc_bitmap_t *shares) {
    spread_within(&(Spread){topology, cores, threads}, hwloc_get_root_obj(topology), count, shares);
}

void cores_take_nearest(hwloc_topology_t topology, hwloc_const_bitmap_t centre,
                        hwloc_const_bitmap_t pool, int count, hwloc_bitmap_t taken) {
    hwloc_obj_t next = hwloc_get_obj_covering_cpuset(topology, centre);
    next = next ? next : hwloc_get_root_obj(topology);
    int added = 0;
    for (hwloc_const_bitmap_t circle = centre; circle && added < (count ? count : 1);) {
        for (hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
             cpu && (count == 0 || added < count); cpu = cpu->next_cousin)
            if (hwloc_bitmap_isset(circle, cpu->os_index) &&
                hwloc_bitmap_isset(pool, cpu->os_index) &&
                !hwloc_bitmap_isset(taken, cpu->os_index)) {
                hwloc_bitmap_set(taken, cpu->os_index);
                added++;
            }
        circle = next ? next->cpuset : nullptr;
        next = next ? next->parent : nullptr;
    }
}
