// How a solver is told its cores and its GPU: variables with one entry for each rank of a node.
#pragma once

#include "solver/base/error.h"

#define ASSIGNED_CPUS "LOCKSTEP_CPUS" // "49-55/57-63"
#define ASSIGNED_GPUS "LOCKSTEP_GPUS" // "0000:c1:00.0/0000:c6:00.0", or by index "3/2/1/0"
#define ASSIGNMENT_SEPARATOR "/"

// Pins each OpenMP thread to one of the rank's CPUs, so that the memory it touches first is near
// it. Without the variable, or where the job may not use those CPUs, the launcher's binding stays.
bool assignment_pin_threads(int rank_on_node, Error *error);

// Sets `device` to the rank's GPU among the `visible` ones that OpenMP has for `architecture`, and
// remembers it for gpu_in_use.
bool assignment_choose_gpu(const char *architecture, int visible, int rank_on_node, int *device,
                           Error *error);
