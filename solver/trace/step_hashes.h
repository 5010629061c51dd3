// hashes.csv: the state's hash after every step. All calls are collective.
#pragma once

#include "solver/files/rows.h"
#include "solver/kernels/hash.h"
#include "solver/simulation/simulation.h"

// The ranks' sums are added up this many steps at a time, so that a step sends no message for them.
enum { STEPS_PER_BATCH = 64 };

typedef struct {
    int64_t step;
    double time, stable_step;
} StepClock;

typedef struct {
    RowFile rows;
    Mirror ids; // global_index [owned cells]
    int waiting;
    StepClock clocks[STEPS_PER_BATCH];
    StateSums sums[STEPS_PER_BATCH]; // of this rank
    int64_t noted;
    double seconds; // that noting took
} StepHashes;

// Call step_hashes_close either way.
bool step_hashes_open(StepHashes *hashes, const Simulation *simulation, const char *folder,
                      Error *error);
void step_hashes_note(StepHashes *hashes, const Simulation *simulation);
// What the hashes cost, and how many cells of the current state are not finite.
void step_hashes_add_to_record(const StepHashes *hashes, const Simulation *simulation,
                               json_t *record);
bool step_hashes_close(StepHashes *hashes, Error *error);
