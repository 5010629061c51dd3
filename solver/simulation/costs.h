// The part of run.json that says how large the problem was and what it cost.
#pragma once

#include "solver/instruments/timings.h"
#include "solver/simulation/simulation.h"

// Collective. Only rank 0's record is complete.
void costs_add_to_record(json_t *record, const Simulation *simulation, int64_t timed_steps);

// The same for a GPU variant's use of its device, from the traffic around the timed steps.
void costs_add_offload(json_t *record, const Simulation *simulation, DeviceTraffic before,
                       DeviceTraffic after, int64_t timed_steps);
