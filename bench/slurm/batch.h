// Takes launches through Slurm's queue from a login node.
#pragma once

#include "bench/launch/launch.h"

// Prints what would be run: job scripts, or without a queue the commands.
void launches_print(const Machine *machine, const Launch *launches, size_t count);

// Submits the launches that are in no job of `folder` yet, within the queue's limits, and waits for
// all. Ctrl-C cancels the jobs; a logout or SIGTERM leaves them to run. A launch with `all_output`
// is a lone run: its log is shown as it grows, and it is passed requests for a checkpoint.
bool batch_run(const Machine *machine, const char *folder, const Launch *launches, size_t count,
               Error *error);
