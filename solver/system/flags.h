// What is wrong with the places that the ranks of one node have.
#pragma once

#include <hwloc.h>
#include <jansson.h>

#include "solver/system/pci.h"

typedef struct {
    int rank, threads;
    hwloc_bitmap_t cpus;   // where any of its threads may run
    hwloc_bitmap_t memory; // the NUMA nodes that a memory policy names; empty without one
    PciAddress gpu;
} RankSeen;

// Appends a line to `flags` for each kind of fault. Each starts with "shared cores", "shared GPUs"
// or "far placement". GPUs that `topology` does not hold are never called far.
void placement_find_flags(hwloc_topology_t topology, const char *host, const RankSeen *ranks,
                          int count, json_t *flags);
