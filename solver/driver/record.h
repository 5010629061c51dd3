// run.json, which docs/records.md describes. All calls are collective.
#pragma once

#include "solver/driver/history.h"
#include "solver/driver/run_record.h"
#include "solver/driver/step_times.h"
#include "solver/simulation/diagnostics.h"

// What the time loop measured on this rank.
typedef struct {
    Hash initial_hash;
    json_t *restart; // where the run started, or null
    StopReason stop_reason;
    const Convergence *convergence;
    double state_change; // see compute_state_change
    double averaged_weight;
    int64_t timed_steps;
    DeviceTraffic traffic_before, traffic_after; // those steps, and the output between them
    StepTimes step_times;
    double marching_cpu_seconds;
} Measurements;

// If `error` is set the record says so, and holds no hash and no timing.
json_t *record_create(Simulation *simulation, const Measurements *measurements, const Error *error);
