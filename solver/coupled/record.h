// history.csv and run.json of the coupled solver. All calls are collective.
#pragma once

#include "solver/coupled/iteration.h"
#include "solver/driver/run_record.h"
#include "solver/driver/step_times.h"
#include "solver/files/rows.h"

bool history_open(RowFile *rows, const Solver *solver, const char *folder, Error *error);
// For the step just taken.
void history_add(RowFile *rows, const Iteration *iteration);

// Of the cells' values.
Hash solver_state_hash(const Solver *solver);

typedef struct {
    Hash initial_hash;
    json_t *restart; // where the run started, or null
    StopReason stop_reason;
    double state_change; // see iteration_measure_distance
    int64_t timed_steps, untimed_iterations;
    StepTimes step_times;
    double solve_seconds, solve_cpu_seconds; // of all steps, without their output
} Measurements;

json_t *record_create(const Iteration *iteration, const Measurements *measurements,
                      const Error *error);
