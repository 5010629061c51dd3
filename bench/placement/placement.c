#include "bench/placement/placement.h"

#include "bench/placement/spread.h"
#include "solver/base/memory.h"
#include "solver/system/cpus.h"

// A new set: the usable cores nearest to the GPU. If it has none, those of the next level up.
static hwloc_bitmap_t home_of(const Node *node, const NodeGpu *gpu) {
    hwloc_bitmap_t home = hwloc_bitmap_alloc();
    cores_take_nearest(node->topology, gpu->near, node->usable, 0, home);
    return home;
}

// How many of the first `count` ranks can use no core outside `home`.
static int ranks_within(const hwloc_bitmap_t *homes, int count, hwloc_const_bitmap_t home) {
    int within = 0;
    for (int rank = 0; rank < count; rank++)
        within += hwloc_bitmap_isincluded(homes[rank], home);
    return within;
}

// With fewer ranks than GPUs, the first GPUs that have cores of their own, and then the first of
// the rest. Returns [gpu_count] flags.
static bool *choose_gpus(const Node *node, int ranks, int threads) {
    bool *chosen = NEW(bool, node->gpu_count);
    hwloc_bitmap_t *homes = NEW(hwloc_bitmap_t, ranks + 1);
    int count = 0;
    for (int gpu = 0; gpu < node->gpu_count && count < ranks; gpu++) {
        hwloc_bitmap_t home = hwloc_bitmap_alloc();
        hwloc_bitmap_and(home, node->gpus[gpu].near, node->usable);
        chosen[gpu] = (ranks_within(homes, count, home) + 1) * threads <= hwloc_bitmap_weight(home);
        if (chosen[gpu])
            homes[count++] = home;
        else
            hwloc_bitmap_free(home);
    }
    for (int rank = 0; rank < count; rank++)
        hwloc_bitmap_free(homes[rank]);
    free((void *)homes);
    for (int gpu = 0; gpu < node->gpu_count && count < ranks; gpu++) {
        count += !chosen[gpu];
        chosen[gpu] = true;
    }
    return chosen;
}

// Rank r gets GPU r. If GPUs must be shared, neighbouring ranks share.
static void assign_gpus(const Node *node, Placement *placement) {
    int threads = placement->threads > 0 ? placement->threads : 1;
    bool *chosen = choose_gpus(node, placement->count, threads);
    int gpu = -1;
    for (int rank = 0; rank < placement->count; rank++) {
        if (placement->count > node->gpu_count)
            gpu = rank * node->gpu_count / placement->count;
        else
            for (gpu++; !chosen[gpu];)
                gpu++;
        placement->ranks[rank].gpu = gpu;
        placement->ranks[rank].gpu_pci = node->gpus[gpu].pci;
    }
    free(chosen);
}

static int most_threads_at_home(const hwloc_bitmap_t *homes, int count, int cores) {
    int most = cores / count;
    for (int rank = 0; rank < count; rank++) {
        int fitting = hwloc_bitmap_weight(homes[rank]) / ranks_within(homes, count, homes[rank]);
        most = fitting < most ? fitting : most;
    }
    return most > 0 ? most : 1;
}

// Serves the ranks that have the same home as `first`, or as many as it has room for.
static void settle_home(const Node *node, const hwloc_bitmap_t *homes, int first,
                        hwloc_bitmap_t unused, Placement *placement) {
    hwloc_bitmap_t cores = hwloc_bitmap_alloc();
    hwloc_bitmap_and(cores, homes[first], unused);
    int room = hwloc_bitmap_weight(cores) / placement->threads;
    hwloc_bitmap_t *shares = NEW(hwloc_bitmap_t, room + 1);
    int count = 0;
    for (int rank = first; rank < placement->count && count < room; rank++)
        if (hwloc_bitmap_isequal(homes[rank], homes[first]))
            shares[count++] = placement->ranks[rank].cpus;
    cores_spread(node->topology, cores, placement->threads, count, shares);
    for (int at = 0; at < count; at++)
        hwloc_bitmap_andnot(unused, unused, shares[at]);
    free((void *)shares);
    hwloc_bitmap_free(cores);
}

static void place_near_gpus(const Node *node, Placement *placement) {
    assign_gpus(node, placement);
    RankPlace *ranks = placement->ranks;
    hwloc_bitmap_t *homes = NEW(hwloc_bitmap_t, placement->count);
    for (int rank = 0; rank < placement->count; rank++)
        homes[rank] = home_of(node, &node->gpus[ranks[rank].gpu]);
    if (placement->threads == 0)
        placement->threads = most_threads_at_home(homes, placement->count, node->core_count);
    // Homes nest, so the ranks with the least choice go first.
    hwloc_bitmap_t unused = hwloc_bitmap_dup(node->usable);
    for (int size = 1; size <= node->core_count; size++)
        for (int rank = 0; rank < placement->count; rank++)
            if (hwloc_bitmap_iszero(ranks[rank].cpus) && hwloc_bitmap_weight(homes[rank]) == size)
                settle_home(node, homes, rank, unused, placement);
    // Each rank that is left gets what remains at home before any takes from another's home.
    for (int pass = 0; pass < 2; pass++)
        for (int rank = 0; rank < placement->count; rank++) {
            int missing = placement->threads - hwloc_bitmap_weight(ranks[rank].cpus);
            hwloc_bitmap_t pool = hwloc_bitmap_dup(unused);
            if (pass == 0)
                hwloc_bitmap_and(pool, pool, homes[rank]);
            if (missing > 0)
                cores_take_nearest(node->topology, homes[rank], pool, missing, ranks[rank].cpus);
            hwloc_bitmap_andnot(unused, unused, ranks[rank].cpus);
            hwloc_bitmap_free(pool);
        }
    for (int rank = 0; rank < placement->count; rank++) {
        const NodeGpu *gpu = &node->gpus[ranks[rank].gpu];
        ranks[rank].is_far = !hwloc_bitmap_isincluded(ranks[rank].cpus, gpu->near);
        ranks[rank].gpu = gpu->index;
        hwloc_bitmap_free(homes[rank]);
    }
    hwloc_bitmap_free(unused);
    free((void *)homes);
}

// How many ranks fit if each stays within one NUMA node.
static int ranks_within_numa(const Node *node, int threads) {
    hwloc_bitmap_t left = hwloc_bitmap_dup(node->usable); // a second node may have the same cores
    int ranks = 0;
    for (hwloc_obj_t numa = hwloc_get_obj_by_type(node->topology, HWLOC_OBJ_NUMANODE, 0); numa;
         numa = numa->next_cousin) {
        int before = hwloc_bitmap_weight(left);
        hwloc_bitmap_andnot(left, left, numa->cpuset);
        ranks += (before - hwloc_bitmap_weight(left)) / threads;
    }
    hwloc_bitmap_free(left);
    return ranks;
}

// Where NUMA nodes differ in size, up to an eighth of the cores idle so that no rank lies across
// two.
static int most_threads(const Node *node, int ranks) {
    int most = node->core_count / ranks;
    for (int threads = most; threads >= most - most / 8; threads--)
        if (ranks_within_numa(node, threads) >= ranks)
            return threads;
    return most;
}

static void place_over_domains(const Node *node, Placement *placement) {
    if (placement->threads == 0)
        placement->threads = most_threads(node, placement->count);
    hwloc_bitmap_t *shares = NEW(hwloc_bitmap_t, placement->count);
    for (int rank = 0; rank < placement->count; rank++)
        shares[rank] = placement->ranks[rank].cpus;
    cores_spread(node->topology, node->usable, placement->threads, placement->count, shares);
    free((void *)shares);
}

// Takes ownership of `ranks`.
static void warn(Placement *placement, const char *problem, hwloc_bitmap_t ranks) {
    char *list = cpus_text(ranks);
    if (list[0])
        words_take(
            &placement->warnings,
            format_text("%s: rank%s %s", problem, hwloc_bitmap_weight(ranks) > 1 ? "s" : "", list));
    free(list);
    hwloc_bitmap_free(ranks);
}

static void add_warnings(Placement *placement) {
    hwloc_bitmap_t sharing = hwloc_bitmap_alloc();
    hwloc_bitmap_t far = hwloc_bitmap_alloc();
    hwloc_bitmap_t spanning = hwloc_bitmap_alloc();
    for (int at = 0; at < placement->count; at++) {
        const RankPlace *rank = &placement->ranks[at];
        if (at > 0 && rank->gpu >= 0 && rank->gpu == rank[-1].gpu)
            hwloc_bitmap_set_range(sharing, (unsigned)at - 1, at);
        if (rank->is_far)
            hwloc_bitmap_set(far, (unsigned)at);
        if (hwloc_bitmap_weight(rank->numa) > 1)
            hwloc_bitmap_set(spanning, (unsigned)at);
    }
    warn(placement, "shared GPUs, as there are more ranks than GPUs", sharing);
    warn(placement, "far from the GPU, which has too few usable cores near it", far);
    warn(placement, "across NUMA nodes, so some memory is far", spanning);
}

bool placement_plan(const Node *node, PlacementRequest request, Placement *placement,
                    Error *error) {
    *placement = (Placement){.threads = request.threads};
    if (request.wants_gpus && node->gpu_count == 0)
        return fail(error, STATUS_NOT_RUN, "a GPU is wanted, but the node has none");
    int count = request.ranks;
    int threads = request.threads > 0 ? request.threads : 1;
    if (count == 0)
        count = request.wants_gpus ? node->gpu_count : node_domain_count(node);
    if (request.ranks == 0 && !request.wants_gpus && count > node->core_count / threads)
        count = threads > node->core_count ? 1 : node->core_count / threads;
    if ((int64_t)count * threads > node->core_count)
        return fail(error, STATUS_BAD_INPUT,
                    "%d rank%s of %d thread%s cannot have cores of their own: the node has %d "
                    "usable core%s. Ask for fewer ranks or threads",
                    count, count == 1 ? "" : "s", threads, threads == 1 ? "" : "s",
                    node->core_count, node->core_count == 1 ? "" : "s");
    placement->count = count;
    placement->ranks = NEW(RankPlace, count);
    for (int rank = 0; rank < count; rank++)
        placement->ranks[rank] = (RankPlace){.cpus = hwloc_bitmap_alloc(), .gpu = -1};
    if (request.wants_gpus)
        place_near_gpus(node, placement);
    else
        place_over_domains(node, placement);
    for (int rank = 0; rank < count; rank++)
        placement->ranks[rank].numa = cpus_numa_nodes(node->topology, placement->ranks[rank].cpus);
    add_warnings(placement);
    return true;
}

void placement_free(Placement *placement) {
    for (int rank = 0; rank < placement->count; rank++) {
        hwloc_bitmap_free(placement->ranks[rank].cpus);
        hwloc_bitmap_free(placement->ranks[rank].numa);
    }
    free(placement->ranks);
    words_free(&placement->warnings);
    *placement = (Placement){};
}
