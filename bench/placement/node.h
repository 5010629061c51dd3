// One node of a machine: its cores, which of them may be used, and its GPUs.
#pragma once

#include <hwloc.h>

#include "solver/case/keys.h"
#include "solver/system/pci.h"

// The [node] keys of a machine profile. With neither `topology` nor `synthetic` it is this machine.
typedef struct {
    char *topology;  // an hwloc XML file, or null
    char *synthetic; // an hwloc synthetic description; this and the rest are empty if not given
    char *withheld;  // OS indices; the whole core of each is left alone
    char *gpu_cores; // for each GPU in device order, the OS indices nearest to it
    char *gpu_pci;   // their addresses, if known
} NodeSpec;

// Offsets are into a NodeSpec. Start it with keys_store_defaults, and end it with keys_release.
extern const KeyTable NODE_KEYS;

typedef struct {
    int index;           // as the vendor's tools number it
    PciAddress pci;      // empty if unknown
    char model[96];      // empty if unknown
    hwloc_bitmap_t near; // OS indices of its nearest CPUs, usable or not
} NodeGpu;

typedef struct {
    hwloc_topology_t topology;
    bool is_live;          // this machine, within this process's affinity mask
    hwloc_bitmap_t usable; // the first allowed hardware thread of each core that is not withheld
    int core_count;        // of `usable`
    NodeGpu *gpus;         // in device order
    int gpu_count;
} Node;

// Call node_free either way.
bool node_load(const NodeSpec *spec, Node *node, Error *error);
void node_free(Node *node);

// L3 caches or NUMA nodes that have a usable core, whichever are more.
int node_domain_count(const Node *node);
