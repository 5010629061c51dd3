// Running means and covariances of each cell's flow.
#pragma once

#include "solver/kernels/statistics.h"
#include "solver/simulation/simulation.h"

static inline size_t statistics_bytes(const Simulation *simulation) {
    return sizeof(CellStatistics) + (size_t)simulation->flow.scalars * sizeof(ScalarStatistics);
}

// The covariance is in VTK's order.
#define STATISTICS_COLUMNS "density u v w pressure uu vv ww uv vw uw pp"

typedef struct {
    double weight; // time so far, or steps if they are local; 0 before the first
    Mirror cells;  // [owned cells] CellStatistics, once there is weight
} TimeAverages;

// Whether a step that starts from this state counts.
bool averaging_covers(const OutputSettings *settings, int64_t step, double time);

// Takes in the current state.
void averages_add(TimeAverages *averages, Simulation *simulation, double weight);

// The host's copy of `cells`, brought up to date; null without weight.
void *averages_fetch(const TimeAverages *averages);

// Goes on from `cells`, which may be null if there is no weight.
TimeAverages averages_resume(const Simulation *simulation, double weight, const void *cells);

void averages_free(TimeAverages *averages);
