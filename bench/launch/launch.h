// One launch of a solver or an outside program, and the command that starts it.
#pragma once

#include "bench/launch/task.h"
#include "bench/machine/machine.h"
#include "bench/machine/solvers.h"

typedef struct {
    const Machine *machine;
    const Setup *setup;
    const Solver *solver;
    const char *solver_hash; // that it must still have, or null
    const char *case_path;
    const IniFile *overrides;
    const char *restart;     // a checkpoint, or null
    int64_t first_leg_steps; // of the run before it, if the setup has first_leg_ranks
    bool after_first_leg;    // it is the second of two Legs
    bool all_output;         // fields, probes and checkpoints too
    bool force;              // the solver replaces earlier results, once it has accepted its input
    bool ceilings;           // measure bandwidth and peak, unless the overrides decide
    // For an outside program, which `solver` then names.
    const json_t *outside;
    char *folder;   // for its records
    char *name;     // that folder, from the command's output folder
    char *label;    // for progress reports
    double seconds; // to ask of the queue; 0 if nobody can tell
} Launch;

// The runs that make up a launch, in order: itself, or one that writes a checkpoint into
// FIRST_LEG_FOLDER and one that goes on from there. It must not move until legs_close.
typedef struct {
    Launch items[2];
    size_t count;
    Setup setups[2];
    IniFile overrides;
    char *checkpoint;
} Legs;

void legs_open(const Launch *launch, Legs *legs);
void legs_close(Legs *legs);

// The command as a shell would take it. Release with free().
char *launch_describe(const Launch *launch);

// Of one leg. See TASK_RECORD.
json_t *launch_task(const Launch *launch);

// Stores the task of each leg, for a job.
bool launch_write_tasks(const Launch *launch, Error *error);

// Runs it from this process. Its folder must exist. For `echoes`, see Ticker.
Outcome launch_run(const Launch *launch, bool echoes);

// Creates its directory, without the records of an earlier attempt.
bool launch_prepare(const Launch *launch, Error *error);

// The same for parent/name.
bool recreate_launch_directory(const char *parent, const char *name, Error *error);

// Frees the three names.
void launch_free(Launch *launch);
