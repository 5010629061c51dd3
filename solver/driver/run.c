#include "solver/driver/run.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/driver/progress.h"
#include "solver/driver/provenance.h"
#include "solver/driver/record.h"
#include "solver/driver/stop.h"
#include "solver/files/draft.h"
#include "solver/files/names.h"
#include "solver/instruments/ceilings.h"
#include "solver/output/changed_settings.h"
#include "solver/output/output.h"
#include "solver/output/requests.h"
#include "solver/output/restart.h"
#include "solver/simulation/costs.h"
#include "solver/simulation/sample.h"
#include "solver/trace/trace.h"

typedef struct {
    Simulation *simulation;
    RunOptions options;
    StopDecision decision;
    double *initial_state; // [owned cells][variables]
    History history;
    Output output;
    TimeAverages averages;
    Listener listener;
    Measurements measurements;
} Run;

// A step finds the residuals of the state that it starts from, so those of the current state take
// an evaluation of their own.
static bool has_converged(Run *run) {
    Simulation *simulation = run->simulation;
    Convergence *convergence = &run->history.convergence;
    if (!convergence_is_reached(convergence, simulation->steps))
        return false;
    observe(simulation, true);
    VolumeMeans means = volume_means(simulation);
    convergence_add_state(convergence, simulation, &means, simulation->steps);
    return convergence_is_reached(convergence, simulation->steps);
}

static StopReason find_stop_reason(Run *run, Requests requests) {
    const Simulation *simulation = run->simulation;
    if (has_converged(run))
        return STOP_RESIDUAL;
    if (simulation_finished(simulation))
        return simulation->time >= simulation->settings->time.end ? STOP_END : STOP_STEPS;
    return requests.stop ? STOP_SIGNAL : requests.out_of_time ? STOP_WALL_LIMIT : STOP_NOT_YET;
}

static bool write_checkpoint_if_due(Run *run, Error *error) {
    Simulation *simulation = run->simulation;
    if (!is_checkpoint_due(&simulation->settings->checkpoint, &run->options, &run->decision))
        return true;
    double started = wall_seconds();
    if (!restart_save(simulation, &run->history.convergence, &run->averages, run->options.folder,
                      error))
        return false;
    chore_finish(&simulation->chores, CHORE_CHECKPOINT, started);
    report_checkpoint(simulation->comm, &run->listener, simulation->steps);
    return true;
}

// Whether the run ends at the current state.
static bool decide_to_stop(Run *run) {
    const Simulation *simulation = run->simulation;
    StopDecision *decision = &run->decision;
    decision->step = simulation->steps;
    if (run->options.all_output)
        decision->requests =
            requests_poll(&run->listener, simulation->comm, &simulation->settings->checkpoint);
    decision->reason = run->measurements.stop_reason = find_stop_reason(run, decision->requests);
    return decision->reason != STOP_NOT_YET;
}

static bool record_history(Run *run, int64_t step, double time, bool with_row, Error *error) {
    double started = wall_seconds();
    bool within_bounds =
        history_add_state(&run->history, run->simulation, step, time, with_row, error);
    chore_finish(&run->simulation->chores, CHORE_HISTORY, started);
    return within_bounds;
}

static bool take_step(Run *run, Error *error) {
    Simulation *simulation = run->simulation;
    const Case *settings = simulation->settings;
    int64_t step = simulation->steps;
    double time = simulation->time;
    int64_t taken = step - run->decision.first_step;
    bool with_row = taken == 0 || is_multiple(step, settings->output.history_every);
    DeviceTraffic traffic = device_traffic();
    if (!output_before_step(&run->output, &run->averages, with_row, error))
        return false;
    if (taken == 0 || taken == settings->time.warmup_steps) {
        instruments_reset(&simulation->instruments, &simulation->timer);
        run->measurements.timed_steps = 0;
        run->measurements.traffic_before = traffic;
    }

    // A row reuses the polynomials of the step's first stage. A limit on the residual looks at
    // every step, so that where the run stops does not depend on the rows.
    bool integrate = with_row || settings->time.residual > 0;
    bool survived = simulation_step(simulation, integrate, error);
    output_after_step(&run->output);
    if (integrate)
        survived &= record_history(run, step, time, with_row, error);
    if (!trace_state(simulation, error) || !survived)
        return false;
    run->measurements.timed_steps++;
    step_times_note(&run->measurements.step_times, &simulation->timer,
                    run->measurements.timed_steps);
    if (run->options.all_output && averaging_covers(&settings->output, step, time))
        averages_add(&run->averages, simulation,
                     settings->time.stepping == STEPPING_LOCAL ? 1 : simulation->time - time);
    run->measurements.traffic_after = device_traffic();
    return true;
}

static bool finish(Run *run, Error *error) {
    Simulation *simulation = run->simulation;
    Measurements *measurements = &run->measurements;
    observe(simulation, true);
    if (!record_history(run, simulation->steps, simulation->time, true, error) ||
        !write_checkpoint_if_due(run, error))
        return false;
    measurements->convergence = &run->history.convergence;
    measurements->state_change = compute_state_change(simulation, run->initial_state);
    measurements->averaged_weight = run->averages.weight;
    // After a signal, the kill may follow at any moment: there is no time for fields.
    bool signalled = measurements->stop_reason == STOP_SIGNAL;
    if (!output_last_state(&run->output, &run->averages, !signalled, error) ||
        (!signalled && !trace_finish(simulation, error)))
        return false;
    return !signalled || fail_on_stop_request(&run->options, simulation->steps, error);
}

static bool march(Run *run, Error *error) {
    Progress progress = progress_start(run->simulation);
    while (!decide_to_stop(run)) {
        if (!write_checkpoint_if_due(run, error))
            return false;
        double start = cpu_seconds();
        if (!take_step(run, error))
            return false;
        run->measurements.marching_cpu_seconds += cpu_seconds() - start;
        progress_update(&progress, run->simulation, &run->history.convergence);
    }
    return finish(run, error);
}

static bool prepare(Run *run, Error *error) {
    Simulation *simulation = run->simulation;
    RunOptions options = run->options;
    History *history = &run->history;
    history->convergence = convergence_create(simulation);
    physical_bounds_extend(&history->bounds, simulation);
    if (options.restart) {
        double started = wall_seconds();
        json_t *restart = run->measurements.restart =
            restart_load(simulation, &history->convergence, &run->averages, options.restart, error);
        if (!restart)
            return false;
        if (is_case_changed(json_object_get(restart, "changed")))
            physical_bounds_extend(&history->bounds, simulation);
        chore_finish(&simulation->chores, CHORE_RESTART, started);
    }
    run->decision = (StopDecision){.first_step = simulation->steps,
                                   .must_converge = history->convergence.tolerance > 0};
    run->initial_state = copy_current_state(simulation);
    run->measurements.initial_hash = state_hash(simulation);
    run->listener = (Listener){
        .folder = options.folder, .started = options.started, .last_checkpoint = wall_seconds()};
    simulation->on_point = trace_point;
    return (!options.all_output || output_open(&run->output, simulation, options.folder, error)) &&
           trace_check_settings(simulation, error) &&
           claim_run_directory(simulation->comm, &options.directory, error) &&
           (!options.all_output || probes_open_table(&run->output.probes, simulation, error)) &&
           history_open(&run->history, simulation, options.folder, error) &&
           trace_open(simulation, options.folder, error);
}

bool run_case(MPI_Comm comm, const Case *settings, RunOptions options, Error *error) {
    Run run = {.simulation = simulation_create(comm, settings, error), .options = options};
    if (!run.simulation)
        return false;
    bool prepared = prepare(&run, error);
    if (prepared)
        march(&run, error);
    output_close(&run.output, error);
    history_close(&run.history, error);
    json_t *traced = trace_close(run.simulation, error);
    Timeline *timeline = run.simulation->instruments.timeline;
    if (prepared && timeline)
        timeline_write(timeline, options.folder, error);
    json_t *record = prepared ? record_create(run.simulation, &run.measurements, error) : nullptr;
    json_object_update_new(record, traced);
    if (prepared && comm_rank(comm) == 0)
        json_object_set_new(record, "invocation", invocation_json(settings->path, &options));
    json_decref(run.measurements.restart);
    free(run.initial_state);
    averages_free(&run.averages);
    simulation_free(run.simulation);
    if (error->status == STATUS_PASSED && settings->instruments.ceilings)
        json_object_set_new(record, "ceilings", ceilings_measure(comm));
    if (run.decision.must_converge) {
        char *detail = convergence_describe_failure(&run.history.convergence, run.decision.step);
        record_add_convergence(record, &options, &run.decision, detail, "time.residual=0", error);
        free(detail);
    }
    return prepared && record_write(comm, record, options.folder, error);
}
