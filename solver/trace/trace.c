#include "solver/trace/trace.h"

#include <stdlib.h>
#include <unistd.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/trace/difference.h"
#include "solver/trace/names.h"
#include "solver/trace/snapshot.h"
#include "solver/trace/step_hashes.h"

struct Tracer {
    const char *folder;
    StepHashes steps;
    // Within trace.step.
    RowFile kernels;
    StepPosition position;
    int64_t rows;
    Error error; // of a dump, until the step is over
};

void position_advance(StepPosition *position, TracePoint point) {
    if (point == AFTER_RECONSTRUCTION)
        *position = (StepPosition){position->attempt, position->stage + 1, 0};
    else if (point == AFTER_CASCADE_CHECK)
        position->pass++;
    else if (point == AFTER_UPDATE)
        position->pass = 0;
    else if (point == AFTER_RESTORE)
        *position = (StepPosition){position->attempt + 1, 0, 0};
    else if (point == AFTER_TIME_STEP)
        position->stage = 0;
}

static void note_output(const Simulation *simulation, KernelOutput output) {
    const KernelOutputKind *kind = &KERNEL_OUTPUT_KINDS[output];
    if (record_width(kind->record, simulation->sizes) == 0)
        return;
    Tracer *tracer = simulation->tracer;
    Snapshot snapshot = snapshot_take(simulation, output);
    HashText hash = hash_text(snapshot_hash(&snapshot));
    StepPosition at = tracer->position;
    tracer->rows++;
    if (tracer->kernels.file)
        fprintf(tracer->kernels.file, "%lld,%d,%d,%d,%s,%s\n", (long long)tracer->rows, at.attempt,
                at.stage, at.pass, kind->name, hash.digits);
    if (tracer->rows == simulation->settings->trace.dump)
        snapshot_write(&snapshot, simulation->steps + 1, tracer->folder, KERNEL_DUMP,
                       &tracer->error);
    free(snapshot.rows);
}

void trace_point(Simulation *simulation, TracePoint point) {
    // What has been made since the point before, each output after those that it depends on.
    static const KernelOutput OUTPUTS[TRACE_POINTS][2] = {
        [AFTER_RECONSTRUCTION] = {OUTPUT_HALO_AVERAGES, OUTPUT_GRADIENTS},
        [AFTER_FLUXES] = {OUTPUT_HALO_POLYNOMIALS, OUTPUT_BOUNDARY},
        [AFTER_CASCADE_CHECK] = {OUTPUT_CASCADE_CHECK, OUTPUT_CASCADE_CHECK},
        [AFTER_DEMOTION] = {OUTPUT_HALO_LEVELS, OUTPUT_CASCADE_DEMOTION},
        [AFTER_UPDATE] = {OUTPUT_UPDATE, OUTPUT_UPDATE},
        [AFTER_RESTORE] = {OUTPUT_RESTORE, OUTPUT_RESTORE},
        [AFTER_TIME_STEP] = {OUTPUT_TIME_STEP, OUTPUT_TIME_STEP}};
    Timer *timer = &simulation->timer;
    // While the timer is paused, kernels run only for output.
    if (simulation->steps + 1 != simulation->settings->trace.step || !simulation->tracer ||
        timer->paused)
        return;
    Region region = timer->current;
    timer_enter(timer, REGION_UNTIMED);
    position_advance(&simulation->tracer->position, point);
    for (KernelOutput output = OUTPUTS[point][0]; output <= OUTPUTS[point][1]; output++)
        note_output(simulation, output);
    timer_enter(timer, region);
}

static bool dump_state(const Simulation *simulation, const char *name, Error *error) {
    Snapshot snapshot = snapshot_take(simulation, OUTPUT_STATE);
    bool written =
        snapshot_write(&snapshot, simulation->steps, simulation->tracer->folder, name, error);
    free(snapshot.rows);
    return written;
}

bool trace_state(Simulation *simulation, Error *error) {
    Tracer *tracer = simulation->tracer;
    step_hashes_note(&tracer->steps, simulation);
    int64_t every = simulation->settings->trace.states_every;
    if (every != INT64_MAX && is_multiple(simulation->steps, every)) {
        char *name = format_text(STATE_DUMP_PATTERN, (long long)simulation->steps);
        dump_state(simulation, name, &tracer->error);
        free(name);
    }
    return tracer->error.status == STATUS_PASSED ||
           fail(error, tracer->error.status, "%s", tracer->error.message);
}

static bool holds_last_state(const Simulation *simulation, const char *folder, Error *error) {
    char *path = format_text("%s/" LAST_STATE_DUMP, folder);
    if (access(path, R_OK) != 0)
        error_set_at(error, path, 0, "trace.against needs a run that had trace.states_every set");
    free(path);
    return all_succeeded(simulation->comm, error);
}

bool trace_check_settings(const Simulation *simulation, Error *error) {
    const Case *settings = simulation->settings;
    if (settings->trace.dump > 0 && settings->trace.step == 0)
        return fail_at(error, settings->path, 0, "trace.dump needs trace.step");
    return !settings->trace.against || holds_last_state(simulation, settings->trace.against, error);
}

bool trace_open(Simulation *simulation, const char *folder, Error *error) {
    const Case *settings = simulation->settings;
    Tracer *tracer = simulation->tracer = NEW(Tracer, 1);
    tracer->folder = folder;
    tracer->position.attempt = 1;
    if (!step_hashes_open(&tracer->steps, simulation, folder, error))
        return false;
    if (settings->trace.step > 0 &&
        !rows_open(&tracer->kernels, simulation->comm, folder, KERNEL_HASHES_FILE,
                   KERNEL_HASHES_FORMAT "\n" KERNEL_HASHES_COLUMNS, error))
        return false;
    return trace_state(simulation, error);
}

bool trace_finish(Simulation *simulation, Error *error) {
    const Tracer *tracer = simulation->tracer;
    const TraceSettings *settings = &simulation->settings->trace;
    if (comm_rank(simulation->comm) == 0 && settings->step > 0 && tracer->rows == 0)
        printf("trace.step is %lld, a step that this run did not take\n",
               (long long)settings->step);
    else if (comm_rank(simulation->comm) == 0 && settings->dump > tracer->rows)
        printf("trace.dump is %lld, but " KERNEL_HASHES_FILE " has only %lld rows\n",
               (long long)settings->dump, (long long)tracer->rows);
    if (settings->states_every == INT64_MAX && !settings->against)
        return true;
    bool dumped = settings->dump > 0 && settings->dump <= tracer->rows;
    return dump_state(simulation, LAST_STATE_DUMP, error) &&
           (!settings->against ||
            difference_write(simulation, settings->against, tracer->folder, dumped, error));
}

json_t *trace_close(Simulation *simulation, Error *error) {
    Tracer *tracer = simulation->tracer;
    json_t *members = json_object();
    if (!tracer)
        return members;
    step_hashes_add_to_record(&tracer->steps, simulation, members);
    if (error->status != STATUS_PASSED)
        json_object_del(members, "hash_seconds_per_step"); // a failed run has no timings
    step_hashes_close(&tracer->steps, error);
    rows_close(&tracer->kernels, error);
    free(tracer);
    simulation->tracer = nullptr;
    return members;
}
