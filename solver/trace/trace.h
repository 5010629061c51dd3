// Hashes and dumps by which two runs can be told apart: docs/mismatches.md. None of it is timed,
// and none changes a bit. All calls are collective.
#pragma once

#include "solver/simulation/simulation.h"

// Each counts from 1; a stage or a pass of 0 is none.
typedef struct {
    int attempt, stage, pass; // the last of the cascade
} StepPosition;

// Moves on to a point.
void position_advance(StepPosition *position, TracePoint point);

// Rejects inconsistent keys of [trace]. It writes nothing.
bool trace_check_settings(const Simulation *simulation, Error *error);
// Sets simulation->tracer and notes the first state. Call trace_close either way.
bool trace_open(Simulation *simulation, const char *folder, Error *error);
// Does nothing outside the step that trace.step names.
void trace_point(Simulation *simulation, TracePoint point);
// After a step, whether or not it survived.
bool trace_state(Simulation *simulation, Error *error);
// After the last step of a run that completes.
bool trace_finish(Simulation *simulation, Error *error);
// Ends the files, and returns new members for run.json.
json_t *trace_close(Simulation *simulation, Error *error);
