// What a launch will take, from the size of its problem alone. Memory is good to 30 %.
// Time is a guide for the queue, and no prediction.
#pragma once

#include "bench/machine/machine.h"
#include "bench/support/mesh_tools.h"

// Zeros where nobody can tell.
typedef struct {
    double rank_bytes;  // the peak on the host, of one rank
    double gpu_bytes;   // of one rank
    double field_bytes; // more than rank_bytes, in a run that writes its fields
    double seconds;
} Estimate;

// `device` is that of Solver, or "outside" for another program, which is taken to cost what UCNS3D
// does.
Estimate estimate_launch(const Machine *machine, const Setup *setup, const char *device,
                         const Case *settings, MeshSize size);

// What to ask of the queue, with a margin; 0 if nobody can tell.
double estimate_allowance(Estimate estimate, const Setup *setup);

// These fail with STATUS_NOT_RUN: the first if the machine lacks the nodes or cores, the second if
// it lacks the memory.
bool check_machine_has(const Machine *machine, const Setup *setup, Error *error);
bool check_memory_fits(const Machine *machine, const Setup *setup, Estimate estimate, Error *error);
