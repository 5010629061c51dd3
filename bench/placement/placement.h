// Which cores and which GPU each rank of a node gets: a pure function of the node and the request.
#pragma once

#include "bench/placement/node.h"
#include "verify/system/words.h"

typedef struct {
    int ranks;       // on this node; 0 is one for each GPU, or without GPUs each L3 or NUMA domain
    int threads;     // of each rank; 0 is as many as all ranks can have, near their GPUs if any
    bool wants_gpus; // real ones: false for the emulated device
} PlacementRequest;

typedef struct {
    hwloc_bitmap_t cpus; // OS indices: one hardware thread of each of its cores
    hwloc_bitmap_t numa; // OS indices of the NUMA nodes that hold those cores' memory
    int gpu;             // index in device order, or -1
    PciAddress gpu_pci;  // empty if there is no GPU, or its address is unknown
    bool is_far;         // some of its cores are not among its GPU's nearest
} RankPlace;

typedef struct {
    RankPlace *ranks; // by rank on the node
    int count, threads;
    Words warnings; // shared GPUs, far cores, ranks across NUMA nodes
} Placement;

// Cores are never shared: too few is STATUS_BAD_INPUT, and no GPU when one is wanted is
// STATUS_NOT_RUN. Call placement_free either way.
bool placement_plan(const Node *node, PlacementRequest request, Placement *placement, Error *error);
void placement_free(Placement *placement);

// "0xfe00". Release with free().
char *placement_mask(const RankPlace *rank);
// "0xfe,0xfe00", for `srun --cpu-bind=mask_cpu:`. Release with free().
char *placement_masks(const Placement *placement);

// Adds LOCKSTEP_CPUS=... and, with GPUs, LOCKSTEP_GPUS=..., by which each rank of a solver pins its
// threads and picks its GPU. They work under any launcher: with srun's masks, or with mpirun's
// `--bind-to none`, and whether or not it hides other ranks' GPUs. OMP_PLACES is not needed.
void placement_add_environment(const Placement *placement, Words *environment);
