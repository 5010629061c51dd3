// Figures for the whole mesh. All calls are collective, and give the same bits on any partition.
#pragma once

#include "solver/simulation/simulation.h"

typedef struct {
    double of[INTEGRALS + SCALAR_INTEGRALS * MAX_SCALARS]; // by row of Store.integrals
} VolumeMeans;

// From Store.integrals.
VolumeMeans volume_means(const Simulation *simulation);

// sums[i] is the sum over all ranks of values[i][count], which are in device memory or on the host.
void device_sums(const Simulation *simulation, int quantities, local_index count,
                 const double *values, double *sums);
void host_sums(const Simulation *simulation, int quantities, local_index count,
               const double *values, double *sums);

Hash state_hash(Simulation *simulation);

typedef struct {
    global_index cells, events;
} LimiterCounts;

LimiterCounts limiter_counts(Simulation *simulation);
