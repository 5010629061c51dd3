// Choices of cores on hwloc's tree. A core is named by one of its hardware threads.
#pragma once

#include <hwloc.h>

// Adds `threads` of `cores` to each of the `count` sets in `shares`; there must be enough. Shares
// lie as far apart as they can, and each lies within the smallest domain that all can have.
void cores_spread(hwloc_topology_t topology, hwloc_const_bitmap_t cores, int threads, int count,
                  hwloc_bitmap_t *shares);

// Adds to `taken` the `count` cores of `pool` that are nearest to `centre`, or all if it has fewer.
// A count of 0 takes all that are as near as the nearest.
void cores_take_nearest(hwloc_topology_t topology, hwloc_const_bitmap_t centre,
                        hwloc_const_bitmap_t pool, int count, hwloc_bitmap_t taken);
