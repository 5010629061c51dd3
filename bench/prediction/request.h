// What the user asks of a prediction, and the figures that it must assume.
#pragma once

#include "solver/case/keys.h"

enum { MOST_NODES = 1024 };

// Seconds, and bytes a second.
typedef struct {
    double latency, bandwidth;
} Channel;

typedef struct {
    int node_counts[MOST_NODES]; // rising
    int node_count_total;
    IniFile mesh_keys; // the overrides of [mesh] and [boundaries]
    // These are 0 unless given.
    int ranks_per_node;
    int64_t most_cells;
    Channel network;

    int most_processes;
    Channel within_node;
    double launch_seconds; // infinite unless the user has set it
    double link_bandwidth;
    unsigned background_progress; // true or false
} Request;

// The keys of --set that are not the case's.
extern const KeyTable PREDICTION_KEYS;

// `nodes` is a list such as "1,2,8-16", or null. Call request_free either way.
bool request_read(const char *nodes, const IniFile *overrides, Request *request, Error *error);
void request_free(Request *request);
