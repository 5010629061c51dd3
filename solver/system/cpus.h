// Sets of CPUs, by the operating system's indices.
#pragma once

#include <hwloc.h>
#include <jansson.h>

enum { MOST_CPUS = 8192 }; // the largest that Linux is built for

// Adds a list such as "0,8,16-23" to `cpus`. Spaces may stand for commas, or beside them.
bool cpus_parse(const char *text, hwloc_bitmap_t cpus);

// "0,8,16-23". Release with free().
char *cpus_text(hwloc_const_bitmap_t cpus);

// A new array of the indices.
json_t *cpus_json(hwloc_const_bitmap_t cpus);

// A new set: for each of `cpus` the NUMA node that its memory comes from. Further nodes beside the
// same cores, such as a GPU's memory or HBM, are left out.
hwloc_bitmap_t cpus_numa_nodes(hwloc_topology_t topology, hwloc_const_bitmap_t cpus);
