// How a run of either solver ends, and when it writes a checkpoint.
#pragma once

#include "solver/driver/run.h"
#include "solver/driver/run_record.h"
#include "solver/output/requests.h"

// The state of a run between two steps.
typedef struct {
    int64_t step, first_step; // the latter is above 0 after a restart
    Requests requests;
    StopReason reason;
    bool must_converge; // any other end is a failure
} StopDecision;

// A study's run writes a checkpoint only if it misses its tolerance.
bool is_checkpoint_due(const CheckpointSettings *settings, const RunOptions *options,
                       const StopDecision *decision);
void report_checkpoint(MPI_Comm comm, Listener *listener, int64_t step);

// Sets STATUS_NOT_RUN for a run that a signal stopped.
bool fail_on_stop_request(const RunOptions *options, int64_t step, Error *error);

// Adds `converged` to the record of a run that has a tolerance and no error. If the run had to
// converge and did not, sets STATUS_RUN_FAILED and the record's status. `detail` names the residual
// and its limit, and `no_tolerance` is the setting for a fixed step count.
void record_add_convergence(json_t *record, const RunOptions *options, const StopDecision *decision,
                            const char *detail, const char *no_tolerance, Error *error);
