// The time of one step: the order of work in solver/simulation/step.c, played with a clock for each
// rank.
#pragma once

#include "bench/prediction/request.h"
#include "solver/prediction/workload.h"

// A rank's seconds for one unit of each kind of work in a stage.
typedef struct {
    double phase[PHASES]; // of Work.amount
    double boundary_point, cell_update, packed_byte;
    double launch; // of a kernel or a copy on a GPU; 0 on a processor
    bool on_gpu;
} Costs;

// The kernels and copies that a device starts for a rank's work in one stage, as a mean over the
// step's stages.
typedef struct {
    double inner[PHASES], rim[PHASES], boundary;
    double update;                        // with the copy that fetches the next time step
    double send[PHASES], receive[PHASES]; // of a rank that has that halo
} LaunchCounts;

LaunchCounts count_launches(const Workload *workload, const Part *part);

// Ranks fill the nodes in order. The workload's parts may be a sample of the ranks.
typedef struct {
    int nodes, ranks_per_node;
    Channel network;     // its bandwidth is a node's, shared by its ranks
    Channel within_node; // its bandwidth is a rank's
    bool background_progress;
} Cluster;

// Seconds a step; `seconds` is the sum of the next four.
typedef struct {
    double seconds;
    double kernels;   // of the mean rank
    double imbalance; // how much longer the slowest rank's take
    double halo;      // packing, copying, and waiting that no work hides
    double all_reduce;
    double launches; // the part of the mean rank's time that starts kernels and copies
    // Bytes that the workload's parts send in a step, and those of them that leave their node.
    double halo_bytes, network_bytes;
} StepTime;

StepTime step_time(const Workload *workload, const Costs *costs, const Cluster *cluster);
