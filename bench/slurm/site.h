// Completes a machine profile with what Slurm says of its partition, or of this allocation.
#pragma once

#include "bench/machine/machine.h"

// Of its smallest kind of node.
typedef struct {
    double nodes, max_nodes, max_time; // 0 for no limit
    double sockets, cores, threads_per_core, memory;
} Partition;

// From sinfo's answer, which it cuts up: the partition that was `named`, or else the default one.
Partition partition_read(char *answer, bool named);

// Does nothing without Slurm. A dry run asks only if the profile gives no cores, and goes on
// without an answer.
bool slurm_survey(Machine *machine, bool dry_run, Error *error);

// The partition that jobs go to, or "" for the default one.
const char *slurm_get_partition_name(const Machine *machine);
