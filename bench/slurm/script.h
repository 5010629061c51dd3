// Packs launches into batch jobs, and writes their scripts.
#pragma once

#include <stdio.h>

#include "bench/launch/launch.h"

// This long before a lone run's time is up, it is told to write a checkpoint and stop.
enum { CHECKPOINT_SECONDS = 120 };

// Launches on equally many nodes, which one job runs in turn.
typedef struct {
    const Launch **launches;
    size_t count, capacity;
    double seconds; // the job's time limit, in whole minutes
} Pack;

// Moves the first of `waiting`, and as many later ones on as many nodes as the queue's time limit
// allows, into a pack of their own. Release its list with free().
Pack pack_take(const Machine *machine, Pack *waiting);

void pack_add(Pack *pack, const Launch *launch);

void script_print(const Machine *machine, const Pack *pack, FILE *stream);
