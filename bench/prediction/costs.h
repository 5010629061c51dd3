// What a unit of each kernel's work costs: measured in one run, and carried to other hardware.
#pragma once

#include <jansson.h>

#include "bench/prediction/step_model.h"

// For results that have not measured a launch on a GPU.
static constexpr double DEFAULT_LAUNCH_SECONDS = 1e-5;

// `workload` is that of the run's own mesh and ranks.
Costs costs_measured(const json_t *run, const Workload *workload, bool on_gpu,
                     const Request *request);

// For a rank that takes `slowdown` times as long over its kernels.
Costs costs_carried(Costs measured, double slowdown, bool on_gpu, const Request *request);
