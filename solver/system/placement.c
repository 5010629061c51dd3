// Only the first rank of each node reads its topology, which takes long where many do it at once.
#include "solver/system/placement.h"

#include <limits.h>
#include <linux/mempolicy.h>
#include <omp.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/hash.h"
#include "solver/base/memory.h"
#include "solver/system/cpus.h"
#include "solver/system/flags.h"
#include "solver/system/gpu.h"

enum { MASK_WORDS = MOST_CPUS / (8 * sizeof(unsigned long)) };

// A RankSeen as it travels.
typedef struct {
    int rank, threads;
    unsigned long cpus[MASK_WORDS], memory[MASK_WORDS];
    PciAddress gpu;
} Report;

static Report report_of_this_rank(MPI_Comm comm) {
    Report report = {comm_rank(comm), omp_get_max_threads(), .gpu = gpu_in_use()->pci};
#pragma omp parallel
    {
        cpu_set_t set[MOST_CPUS / CPU_SETSIZE] = {};
        unsigned long words[MASK_WORDS];
        sched_getaffinity(0, sizeof set, set);
        memcpy(words, set, sizeof words);
#pragma omp critical
        for (int word = 0; word < MASK_WORDS; word++)
            report.cpus[word] |= words[word];
    }
    // The default policy, a page beside the thread that first writes it, names no node.
    int policy = MPOL_DEFAULT;
    syscall(SYS_get_mempolicy, &policy, report.memory, (unsigned long)MOST_CPUS, nullptr, 0UL);
    return report;
}

static hwloc_bitmap_t set_of(const unsigned long words[MASK_WORDS]) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (unsigned word = 0; word < MASK_WORDS; word++)
        hwloc_bitmap_set_ith_ulong(set, word, words[word]);
    return set;
}

// With the CPUs that this process may not use: they may be another rank's. null on failure.
static hwloc_topology_t load_whole_node(bool with_gpus) {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0)
        return nullptr;
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (with_gpus)
        hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (hwloc_topology_load(topology) == 0)
        return topology;
    hwloc_topology_destroy(topology);
    return nullptr;
}

static json_t *rank_json(hwloc_topology_t topology, const char *host, const RankSeen *rank) {
    hwloc_bitmap_t numa = topology ? cpus_numa_nodes(topology, rank->cpus) : hwloc_bitmap_alloc();
    json_t *row = json_pack("{si ss so so ss?}", "rank", rank->rank, "host", host, "cpus",
                            cpus_json(rank->cpus), "numa", cpus_json(numa), "gpu_pci",
                            rank->gpu.text[0] ? rank->gpu.text : nullptr);
    hwloc_bitmap_free(numa);
    return row;
}

// The JSON text of [rows, flags]. Release with free().
static char *describe_node(const char *host, const Report *reports, int count) {
    hwloc_topology_t topology = load_whole_node(reports[0].gpu.text[0] != '\0');
    RankSeen *ranks = NEW(RankSeen, count);
    json_t *rows = json_array();
    json_t *flags = json_array();
    for (int at = 0; at < count; at++) {
        const Report *report = &reports[at];
        ranks[at] = (RankSeen){report->rank, report->threads, set_of(report->cpus),
                               set_of(report->memory), report->gpu};
        json_array_append_new(rows, rank_json(topology, host, &ranks[at]));
    }
    if (topology) {
        placement_find_flags(topology, host, ranks, count, flags);
        hwloc_topology_destroy(topology);
    } else {
        json_array_append_new(flags, json_sprintf("not checked: hwloc cannot read %s", host));
    }
    for (int at = 0; at < count; at++) {
        hwloc_bitmap_free(ranks[at].cpus);
        hwloc_bitmap_free(ranks[at].memory);
    }
    free(ranks);
    json_t *both = json_pack("[oo]", rows, flags);
    char *text = json_dumps(both, JSON_COMPACT);
    json_decref(both);
    return text;
}

// By name, not by MPI's shared memory: several of a scheduler's nodes may be one host, whose cores
// they share. One colour of 31 bits would be too few to keep thousands of hosts apart.
static MPI_Comm ranks_of_host(MPI_Comm comm, const char *host) {
    Hash name = hash_bytes(0, host, strlen(host));
    MPI_Comm alike;
    MPI_Comm same;
    MPI_Comm_split(comm, (int)(name.word[0] & INT_MAX), 0, &alike);
    MPI_Comm_split(alike, (int)(name.word[1] & INT_MAX), 0, &same);
    MPI_Comm_free(&alike);
    return same;
}

// null on all ranks but each node's first.
static char *describe_this_node(MPI_Comm comm) {
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(host, &length);
    MPI_Comm node = ranks_of_host(comm, host);
    Report mine = report_of_this_rank(comm);
    int count = comm_rank(node) == 0 ? comm_size(node) : 0;
    Report *reports = NEW(Report, count + 1);
    MPI_Gather(&mine, sizeof mine, MPI_BYTE, reports, sizeof mine, MPI_BYTE, 0, node);
    MPI_Comm_free(&node);
    char *text = count > 0 ? describe_node(host, reports, count) : nullptr;
    free(reports);
    return text;
}

// `texts` holds each node's text, with its terminator.
static void merge_nodes(const char *texts, size_t bytes, int ranks, json_t *record) {
    json_t *placement = json_array();
    json_t *flags = json_array();
    for (int rank = 0; rank < ranks; rank++)
        json_array_append_new(placement, json_null());
    for (const char *text = texts; text < texts + bytes; text += strlen(text) + 1) {
        json_t *node = json_loads(text, 0, nullptr);
        size_t at = 0;
        json_t *row = nullptr;
        json_array_foreach(json_array_get(node, 0), at, row) {
            json_array_set(placement, (size_t)json_integer_value(json_object_get(row, "rank")),
                           row);
        }
        json_array_extend(flags, json_array_get(node, 1));
        json_decref(node);
    }
    json_object_set_new(record, "placement", placement);
    json_object_set_new(record, "placement_flags", flags);
}

void placement_add_to_record(MPI_Comm comm, json_t *record) {
    char *text = describe_this_node(comm);
    size_t *bytes = NEW(size_t, comm_size(comm)); // to each rank
    bytes[0] = text ? strlen(text) + 1 : 0;
    Route route = route_create_sorted(comm, bytes);
    char *texts = NEW(char, route.received + 1);
    route_deliver_sorted(&route, text, 1, texts);
    if (comm_rank(comm) == 0)
        merge_nodes(texts, route.received, comm_size(comm), record);
    route_free(&route);
    free(texts);
    free(bytes);
    free(text);
}
