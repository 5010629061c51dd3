// Carries out a plan. Repeats are interleaved, so that a drift of the machine hits all points
// alike.
#pragma once

#include "bench/study/plan.h"

typedef struct {
    Plan *plan;
    const Machine *machine;
    const char *study_path;
    const char *folder;
    const char *baseline; // the store that it is to be compared with, or null
    bool verifies;        // `lockstep verify` runs it
    bool ceilings;        // measure bandwidth and peak in the first repeat of each point
    bool trusts_solvers;  // see SolverTrust
} Sweep;

// These two take a sweep whose launches have their names, and leave out those that have completed
// unless `afresh`.

// Prints each point's cost, and the commands or job scripts. Returns false if a point cannot run.
bool sweep_print(const Sweep *sweep, bool afresh, Error *error);

// Writes study.json, then runs the launches. One that fails is a result, not an error. Returns
// whether there is something to report on, and sets `stopped` if it did not see all to their end.
bool sweep_run(const Sweep *sweep, bool *stopped, Error *error);
