// A placement in the words of those who carry it out: the launcher and the solver.
#include "bench/placement/placement.h"
#include "solver/base/memory.h"
#include "solver/system/assignment.h"
#include "solver/system/cpus.h"

char *placement_mask(const RankPlace *rank) {
    char *mask = nullptr;
    if (hwloc_bitmap_taskset_asprintf(&mask, rank->cpus) < 0)
        out_of_memory(0);
    return mask;
}

static char *cpus_entry(const RankPlace *rank) {
    return cpus_text(rank->cpus);
}

static char *gpu_entry(const RankPlace *rank) {
    return rank->gpu_pci.text[0] ? format_text("%s", rank->gpu_pci.text)
                                 : format_text("%d", rank->gpu);
}

static char *join_ranks(const Placement *placement, char *(*entry)(const RankPlace *),
                        const char *separator) {
    Words entries = {};
    for (int rank = 0; rank < placement->count; rank++)
        words_take(&entries, entry(&placement->ranks[rank]));
    char *text = words_join(&entries, separator);
    words_free(&entries);
    return text;
}

char *placement_masks(const Placement *placement) {
    return join_ranks(placement, placement_mask, ",");
}

static void add_variable(const Placement *placement, const char *name,
                         char *(*entry)(const RankPlace *), Words *environment) {
    char *value = join_ranks(placement, entry, ASSIGNMENT_SEPARATOR);
    words_take(environment, format_text("%s=%s", name, value));
    free(value);
}

void placement_add_environment(const Placement *placement, Words *environment) {
    add_variable(placement, ASSIGNED_CPUS, cpus_entry, environment);
    if (placement->ranks[0].gpu >= 0)
        add_variable(placement, ASSIGNED_GPUS, gpu_entry, environment);
}
