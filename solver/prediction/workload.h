// What each rank of a partitioned mesh computes and sends in one stage. The survey tool counts it
// and `lockstep predict` times it.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"

// The phases of a stage, in order. In each, one halo travels during the work that needs no ghost.
typedef enum { PHASE_RECONSTRUCTION, PHASE_FLUX, PHASES } Phase;

typedef struct {
    double amount; // bytes of operators to reconstruct, or face points to find fluxes at
    int batches;   // calls of the kernel, on a device
} Work;

typedef struct {
    double cells;
    Work inner[PHASES], rim[PHASES]; // without ghosts, and with
    Work boundary;                   // fluxes
} Part;

typedef struct {
    int from, to; // parts
    double bytes;
} Message;

typedef struct {
    int dimension, stages; // stages of a step
    char mesh_hash[33];
    int part_count;
    size_t message_count[PHASES];
    Part *parts;
    Message *messages[PHASES];
} Workload;

// As a scratch file in `folder`, named by its number of parts, that only this build can read.
bool workload_write(const char *folder, const Workload *workload, Error *error);
// Call workload_free either way.
bool workload_read(const char *folder, int parts, Workload *workload, Error *error);

double workload_cells(const Workload *workload);
void workload_free(Workload *workload);
