#include "solver/driver/stop.h"

#include <stdio.h>

#include "solver/base/collective.h"
#include "solver/base/timer.h"
#include "solver/files/names.h"

static bool has_missed_tolerance(const StopDecision *decision) {
    return decision->must_converge && decision->reason != STOP_NOT_YET &&
           decision->reason != STOP_RESIDUAL;
}

bool is_checkpoint_due(const CheckpointSettings *settings, const RunOptions *options,
                       const StopDecision *decision) {
    if (!options->all_output)
        return settings->final && has_missed_tolerance(decision);
    return decision->requests.checkpoint || (decision->reason != STOP_NOT_YET && settings->final) ||
           (decision->step > decision->first_step && is_multiple(decision->step, settings->every));
}

void report_checkpoint(MPI_Comm comm, Listener *listener, int64_t step) {
    listener->last_checkpoint = wall_seconds();
    if (comm_rank(comm) != 0)
        return;
    printf("checkpoint at step %lld\n", (long long)step);
    fflush(stdout);
}

bool fail_on_stop_request(const RunOptions *options, int64_t step, Error *error) {
    return fail(error, STATUS_NOT_RUN,
                "stopped on request at step %lld; go on with --restart %s/" CHECKPOINT_FILE,
                (long long)step, options->folder);
}

void record_add_convergence(json_t *record, const RunOptions *options, const StopDecision *decision,
                            const char *detail, const char *no_tolerance, Error *error) {
    if (error->status != STATUS_PASSED)
        return;
    json_object_set_new(record, "converged", json_boolean(decision->reason == STOP_RESIDUAL));
    if (!has_missed_tolerance(decision))
        return;
    long long step = decision->step;
    if (decision->reason == STOP_STALLED)
        error_set(error, STATUS_RUN_FAILED,
                  NOT_CONVERGED ": stalled at step %lld: %s; the flow may have no steady state on "
                                "this mesh, or need a lower coupled.relaxation",
                  step, detail);
    else
        error_set(error, STATUS_RUN_FAILED,
                  NOT_CONVERGED
                  " at step %lld: %s; raise %s%s, or set %s for a run of fixed length",
                  step, detail,
                  decision->reason == STOP_STEPS ? "time.steps"
                  : decision->reason == STOP_END ? "time.end"
                                                 : "checkpoint.wall_limit",
                  options->all_output ? " and continue with --restart" : "", no_tolerance);
    json_object_set_new(record, "status", json_string(NOT_CONVERGED));
    json_object_set_new(record, "error", json_string(error->message));
}
