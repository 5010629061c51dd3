#include "solver/system/assignment.h"

#include <omp.h>
#include <sched.h>

#include "solver/base/memory.h"
#include "solver/system/cpus.h"
#include "solver/system/gpu.h"

// Sets `entry` to the rank's, or to null without the variable. Release it with free().
static bool read_entry(const char *name, int rank_on_node, char **entry, Error *error) {
    const char *list = getenv(name);
    *entry = nullptr;
    if (!list || !list[0])
        return true;
    const char *at = list;
    for (int rank = 0; rank < rank_on_node; rank++) {
        at += strcspn(at, ASSIGNMENT_SEPARATOR);
        if (!*at++)
            return fail(error, STATUS_BAD_INPUT,
                        "a node has more ranks than the %d that were planned (%s=%s): the launcher "
                        "must give each node the same number",
                        rank + 1, name, list);
    }
    *entry = format_text("%.*s", (int)strcspn(at, ASSIGNMENT_SEPARATOR), at);
    return true;
}

// A refusal is no error: the record shows what the thread has instead.
static void pin_this_thread(hwloc_const_bitmap_t cpus, int thread) {
    int cpu = hwloc_bitmap_first(cpus);
    for (int skip = thread % hwloc_bitmap_weight(cpus); skip > 0; skip--)
        cpu = hwloc_bitmap_next(cpus, cpu);
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {};
    CPU_SET_S((size_t)cpu, sizeof set, set);
    sched_setaffinity(0, sizeof set, set);
}

bool assignment_pin_threads(int rank_on_node, Error *error) {
    char *entry = nullptr;
    if (!read_entry(ASSIGNED_CPUS, rank_on_node, &entry, error))
        return false;
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    bool valid = !entry || cpus_parse(entry, cpus) ||
                 fail(error, STATUS_BAD_INPUT,
                      ASSIGNED_CPUS " must list each rank's CPUs, as in 0-3/4-7, not '%s'", entry);
    if (entry && valid) {
#pragma omp parallel
        pin_this_thread(cpus, omp_get_thread_num());
    }
    hwloc_bitmap_free(cpus);
    free(entry);
    return valid;
}

// OpenMP leaves out GPUs that cannot run this executable. If the two still disagree, nothing is
// known.
static GpuList gpus_of_openmp(const char *architecture, int visible) {
    GpuList list = gpus_list(architecture);
    if (list.count == visible)
        return list;
    GpuList able = {};
    for (int at = 0; at < list.count; at++)
        if (strcmp(list.gpus[at].architecture, architecture) == 0)
            able.gpus[able.count++] = list.gpus[at];
    return able.count == visible ? able : (GpuList){};
}

// Leaves `device` as it is if the entry's GPU is hidden from this rank: then the launcher has
// chosen.
static bool find_entry(const char *entry, const GpuList *list, int visible, int *device,
                       Error *error) {
    PciAddress address = pci_address_parse(entry);
    for (int at = 0; at < list->count; at++)
        if (pci_address_same(address, list->gpus[at].pci))
            *device = at;
    if (address.text[0])
        return true;
    char *end = nullptr;
    long index = strtol(entry, &end, 10);
    if (end == entry || *end || index < 0)
        return fail(error, STATUS_BAD_INPUT,
                    ASSIGNED_GPUS " must give each rank a PCI address or an index, not '%s'",
                    entry);
    if (index < visible)
        *device = (int)index;
    return true;
}

bool assignment_choose_gpu(const char *architecture, int visible, int rank_on_node, int *device,
                           Error *error) {
    GpuList list = gpus_of_openmp(architecture, visible);
    char *entry = nullptr;
    *device = rank_on_node % visible;
    bool valid = read_entry(ASSIGNED_GPUS, rank_on_node, &entry, error) &&
                 (!entry || find_entry(entry, &list, visible, device, error));
    free(entry);
    *gpu_in_use() = *device < list.count ? list.gpus[*device] : (GpuIdentity){};
    return valid;
}
