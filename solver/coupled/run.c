// Runs an incompressible case from set-up to records.
#include "solver/driver/run.h"

#include <stdio.h>
#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/coupled/io/output.h"
#include "solver/coupled/petsc_options.h"
#include "solver/coupled/record.h"
#include "solver/coupled/restart.h"
#include "solver/driver/provenance.h"
#include "solver/driver/stop.h"
#include "solver/files/draft.h"
#include "solver/instruments/timings.h"

typedef struct {
    RunOptions options;
    Iteration iteration;
    RowFile history;
    Listener listener;
    StopDecision decision;
    Measurements measurements;
    double next_line; // of progress, in wall seconds
} Run;

static StopReason reason_to_stop(const Run *run, Requests requests) {
    const Iteration *iteration = &run->iteration;
    const Case *settings = iteration->solver->settings;
    return iteration_has_converged(iteration)         ? STOP_RESIDUAL
           : iteration->steps >= settings->time.steps ? STOP_STEPS
           : iteration_has_stalled(iteration)         ? STOP_STALLED
           : requests.stop                            ? STOP_SIGNAL
           : requests.out_of_time                     ? STOP_WALL_LIMIT
                                                      : STOP_NOT_YET;
}

static void show_progress(Run *run) {
    const Iteration *iteration = &run->iteration;
    double now = wall_seconds();
    if (comm_rank(iteration->solver->comm) != 0 || now < run->next_line)
        return;
    printf("step %lld  change %.2e  residuals: momentum %.2e, mass %.2e\n",
           (long long)iteration->steps, iteration->change, iteration->residuals.momentum,
           iteration->residuals.mass);
    fflush(stdout);
    run->next_line = now + fmin(fmax(1, (now - run->options.started) / 10), 60);
}

static bool take_step(Run *run, Error *error) {
    Solver *solver = run->iteration.solver;
    Measurements *measurements = &run->measurements;
    int64_t steps_taken = run->iteration.steps - run->decision.first_step;
    if (steps_taken == 0 || steps_taken == solver->settings->time.warmup_steps) {
        instruments_reset(&solver->instruments, &solver->timer);
        measurements->timed_steps = 0;
        measurements->untimed_iterations = run->iteration.krylov_iterations;
    }
    double started[] = {wall_seconds(), cpu_seconds()};
    bool sound = iteration_step(&run->iteration, error);
    measurements->solve_seconds += wall_seconds() - started[0];
    measurements->solve_cpu_seconds += cpu_seconds() - started[1];
    step_times_note(&measurements->step_times, &solver->timer, ++measurements->timed_steps);
    history_add(&run->history, &run->iteration);
    show_progress(run);
    return sound;
}

static bool write_state(const Run *run, Error *error) {
    Solver *solver = run->iteration.solver;
    if (!run->options.all_output)
        return true;
    return (solver->settings->output.fields == FIELDS_NONE ||
            (solver->settings->foam ? foam_write : fields_write)(solver, run->options.folder,
                                                                 run->iteration.steps, error)) &&
           (!solver->settings->output.cell_table ||
            cells_write(solver, run->options.folder, error));
}

static bool write_checkpoint_if_due(Run *run, Error *error) {
    const Solver *solver = run->iteration.solver;
    if (!is_checkpoint_due(&solver->settings->checkpoint, &run->options, &run->decision))
        return true;
    if (!restart_save(&run->iteration, run->options.folder, error))
        return false;
    report_checkpoint(solver->comm, &run->listener, run->iteration.steps);
    return true;
}

// Whether the run ends at the current state.
static bool decide_to_stop(Run *run) {
    const Solver *solver = run->iteration.solver;
    StopDecision *decision = &run->decision;
    decision->step = run->iteration.steps;
    if (run->options.all_output)
        decision->requests =
            requests_poll(&run->listener, solver->comm, &solver->settings->checkpoint);
    decision->reason = run->measurements.stop_reason = reason_to_stop(run, decision->requests);
    decision->must_converge |= run->iteration.stall_count > 0; // even a timing run
    return decision->reason != STOP_NOT_YET;
}

// Whatever ends the run, its state is written.
static void iterate(Run *run, Error *error) {
    while (!decide_to_stop(run)) {
        if (!write_checkpoint_if_due(run, error))
            return;
        if (!take_step(run, error)) {
            run->decision.requests.checkpoint = run->iteration.solver->settings->checkpoint.final;
            break;
        }
    }
    solver_free_systems(run->iteration.solver); // makes room for the output
    Error unwritten = {};
    if (!write_checkpoint_if_due(run, &unwritten) || !write_state(run, &unwritten))
        *error = unwritten;
    if (run->decision.reason == STOP_SIGNAL)
        fail_on_stop_request(&run->options, run->iteration.steps, error);
}

// A study that gives time.steps and no tolerance asks for the time of that many steps.
static bool is_convergence_required(const CoupledSettings *settings, const RunOptions *options) {
    return isfinite(settings->tolerance) && (options->all_output || !settings->has_only_step_count);
}

static bool solve_and_record(Run *run, Error *error) {
    Iteration *iteration = &run->iteration;
    Solver *solver = iteration->solver;
    const Case *settings = solver->settings;
    const RunOptions *options = &run->options;
    run->decision =
        (StopDecision){.first_step = iteration->steps,
                       .must_converge = is_convergence_required(&settings->coupled, options)};
    run->listener = (Listener){
        .folder = options->folder, .started = options->started, .last_checkpoint = wall_seconds()};
    run->measurements.initial_hash = solver_state_hash(solver);
    double *initial_state = iteration_copy_state(iteration);
    if (history_open(&run->history, solver, options->folder, error))
        iterate(run, error);
    run->measurements.state_change = iteration_measure_distance(iteration, initial_state);
    free(initial_state);
    rows_close(&run->history, error);
    if (solver->instruments.timeline)
        timeline_write(solver->instruments.timeline, options->folder, error);
    json_t *record = record_create(iteration, &run->measurements, error);
    if (isfinite(settings->coupled.tolerance)) {
        char *detail = iteration_describe_failure(iteration);
        record_add_convergence(record, options, &run->decision, detail, "coupled.tolerance=none",
                               error);
        free(detail);
    }
    if (comm_rank(solver->comm) == 0)
        json_object_set_new(record, "invocation", invocation_json(settings->path, options));
    return record_write(solver->comm, record, options->folder, error);
}

static bool run_solver(Solver *solver, RunOptions options, Error *error) {
    if (comm_rank(solver->comm) == 0)
        printf("%lld cells in %dD, incompressible, turbulence: %s\n",
               (long long)solver->volumes.domain.mesh.global_cells, solver->volumes.dimension,
               solver->steady->model->name);
    double started[] = {wall_seconds(), cpu_seconds()};
    Run run = {.options = options, .iteration = iteration_start(solver)};
    run.measurements.solve_seconds = wall_seconds() - started[0];
    run.measurements.solve_cpu_seconds = cpu_seconds() - started[1];
    if (options.restart)
        run.measurements.restart = restart_load(&run.iteration, options.restart, error);
    timer_enter(&solver->timer, REGION_UNTIMED);
    bool completed = (!options.restart || run.measurements.restart) &&
                     claim_run_directory(solver->comm, &options.directory, error) &&
                     solve_and_record(&run, error);
    json_decref(run.measurements.restart);
    iteration_free(&run.iteration);
    return completed;
}

// Left to itself, PETSc would take the signals, and options from any petscrc at home or in this
// folder, which no record would show. It keeps the arguments, so they are static.
static void start_petsc(void) {
    static char *words[] = {"solver-coupled", "-no_signal_handler", "-skip_petscrc", nullptr};
    PETSC(PetscInitialize(&(int){COUNT_OF(words) - 1}, &(char **){words}, nullptr, nullptr));
}

bool run_case(MPI_Comm comm, const Case *settings, RunOptions options, Error *error) {
    if (!case_is_coupled(settings))
        return fail_at(error, settings->path, 0,
                       "this solver is for flow.equations = incompressible");
    start_petsc();
    Solver *solver =
        apply_petsc_options(comm, settings, error) ? solver_create(comm, settings, error) : nullptr;
    bool completed = solver && run_solver(solver, options, error);
    if (solver)
        solver_free(solver);
    if (completed) // PETSC_OPTIONS may serve other programs too, so its unused options only warn
        PETSC(PetscOptionsLeft(nullptr));
    PETSC(PetscFinalize());
    return completed;
}
