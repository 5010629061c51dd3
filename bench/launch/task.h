// Sees one launch through and records how it ended. The same code serves `lockstep` itself and a
// batch job, so a job's results are whole even if nobody waits for it.
#pragma once

#include "bench/launch/ticker.h"
#include "verify/records.h"

#define LAUNCH_LOG "solver.log"
#define LAUNCH_LOG_HEADER "# lockstep-log 1" // identifies the log of a launch that was killed
#define LAUNCH_TOOL "launch"

// A task is a JSON object: `command` as text, `executable` and its `executable_hash`, `nodes`,
// `ranks`, `threads`, `time_limit`, `oversubscribed`, `after_first_leg`, and for another program
// `outside`. A job reads it from this record.
extern const RecordKind TASK_RECORD;

typedef struct {
    Error error;      // why it did not complete
    bool interrupted; // the user or the scheduler asked to stop
} Outcome;

// Runs the command and writes launch.json. Its output goes to the log unless the ticker echoes it;
// the launcher's complaints always do.
Outcome task_run(const char *folder, const json_t *task, const Process *command, Ticker ticker);

typedef enum {
    LAUNCH_OPEN,      // no record of its end
    LAUNCH_CUT_SHORT, // by a signal, a time limit or the machine: another try may succeed
    LAUNCH_FAILED,    // the program itself gave up
    LAUNCH_COMPLETED,
} LaunchState;

// `cause` may be null.
LaunchState launch_state(const char *folder, Error *cause);

// Whether any leg of it has been started.
bool launch_has_begun(const char *folder);
