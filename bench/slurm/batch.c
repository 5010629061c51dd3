#include "bench/slurm/batch.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/slurm/jobs.h"
#include "bench/slurm/site.h"
#include "bench/support/units.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"
#include "verify/system/files.h"

#define GLANCE_SECONDS 0.25    // between looks at the launches' files, which cost Slurm nothing
#define PATIENCE_SECONDS 900.0 // with a controller that does not answer

typedef struct {
    const Machine *machine;
    const Launch *launches;
    size_t count, ended;
    json_t *places; // of the launches that have not been reported on, by name
    json_t *seen;   // by the job's name: what was last said of it, and its `next` launch
    Jobs jobs;
    Pack waiting;
    const Launch *lone;
    Ticker ticker; // follows its log
    bool stopping, told_full;
    double pause, next_look, last_answer;
} Batch;

static const int CAUGHT[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t last_signal;

static void note_signal(int number) {
    last_signal = number;
}

void launches_print(const Machine *machine, const Launch *launches, size_t count) {
    Pack waiting = {};
    for (size_t at = 0; at < count; at++) {
        char *command = machine_submits(machine) ? nullptr : launch_describe(&launches[at]);
        if (command)
            puts(command);
        else
            pack_add(&waiting, &launches[at]);
        free(command);
    }
    double node_seconds = 0;
    int jobs = 0;
    while (waiting.count > 0) {
        Pack pack = pack_take(machine, &waiting);
        printf("# ---- job %d\n", ++jobs);
        script_print(machine, &pack, stdout);
        node_seconds += pack.seconds * pack.launches[0]->setup->nodes;
        free(pack.launches);
    }
    if (jobs > 0)
        printf("# ---- %d job%s, whose time limits add up to %.3g node-hours\n", jobs,
               jobs == 1 ? "" : "s", node_seconds / 3600);
    free(waiting.launches);
}

static void look_soon(Batch *batch) {
    batch->pause = 2 * GLANCE_SECONDS;
    batch->next_look = fmin(batch->next_look, wall_seconds() + batch->pause);
}

static void show_progress(Batch *batch) {
    char *title = format_text("%zu of %zu launches have ended", batch->ended, batch->count);
    batch->ticker.title = batch->lone ? nullptr : title;
    ticker_update(&batch->ticker);
    batch->ticker.title = nullptr;
    free(title);
}

static const Launch *find_launch(const Batch *batch, const Job *job, size_t at) {
    const char *name =
        json_string_value(json_array_get(json_object_get(job->record, "launches"), at));
    const json_t *place = name ? json_object_get(batch->places, name) : nullptr;
    return place ? &batch->launches[json_integer_value(place)] : nullptr;
}

static void report_launch(Batch *batch, const Launch *launch, const Error *cause) {
    json_object_del(batch->places, launch->name);
    if (!batch->lone)
        printf("[%zu/%zu] %s ... %s%s\n", ++batch->ended, batch->count, launch->label,
               cause->status == STATUS_PASSED    ? "done"
               : cause->status == STATUS_NOT_RUN ? "not run: "
                                                 : "FAILED: ",
               cause->message);
}

static json_t *notes_on(const Batch *batch, const Job *job) {
    const char *name = record_text(job->record, "name");
    if (!json_object_get(batch->seen, name))
        json_object_set_new(batch->seen, name, json_object());
    return json_object_get(batch->seen, name);
}

// A launch that was cut short waits for the end of its job, which may explain it better.
static void glance_at(Batch *batch, const Job *job) {
    json_t *notes = notes_on(batch, job);
    size_t count = job_launch_count(job);
    for (size_t at = (size_t)record_number(notes, "next"); at < count; at++) {
        const Launch *launch = find_launch(batch, job, at);
        Error cause = {};
        LaunchState state = launch ? launch_state(launch->folder, &cause) : LAUNCH_COMPLETED;
        if (state == LAUNCH_OPEN)
            return;
        if (launch && state != LAUNCH_CUT_SHORT)
            report_launch(batch, launch, &cause);
        json_object_set_new(notes, "next", json_integer((json_int_t)at + 1));
        if (at + 1 == count || state == LAUNCH_CUT_SHORT)
            look_soon(batch);
    }
}

// After a time-out, the launches that the job never reached get another. Each job that does so has
// used up at least one launch, so this ends.
static void close_job(Batch *batch, const Job *job) {
    bool goes_on = false;
    for (size_t at = 0; at < job_launch_count(job); at++) {
        char *folder = job_launch_folder(&batch->jobs, job, at);
        bool started = launch_has_begun(folder);
        goes_on |= started && strcmp(record_text(job->record, "state"), "TIMEOUT") == 0;
        const Launch *launch = find_launch(batch, job, at);
        Error cause = {};
        launch_state(folder, &cause);
        if (launch && goes_on && !started)
            pack_add(&batch->waiting, launch);
        else if (launch)
            report_launch(batch, launch, &cause);
        free(folder);
    }
}

static void report_state(const Batch *batch, const Job *job, const QueueView *view) {
    const json_t *listed = json_object_get(view->jobs, record_text(job->record, "name"));
    const char *state = record_text(listed, "state");
    const char *reason = record_text(listed, "reason");
    json_t *notes = notes_on(batch, job);
    bool waits = strcmp(state, "PENDING") == 0 && strcmp(reason, "None") != 0;
    if ((!waits && strcmp(state, "RUNNING") != 0) ||
        strcmp(record_text(notes, "said"), waits ? reason : state) == 0)
        return;
    printf("Job %s %s%s\n", record_text(listed, "id"), waits ? "waits: " : "runs",
           waits ? reason : "");
    json_object_set_new(notes, "said", json_string(waits ? reason : state));
}

static bool submit_next(Batch *batch, Error *error) {
    Pack pack = pack_take(batch->machine, &batch->waiting);
    Error refusal = {};
    bool submitted = jobs_submit(&batch->jobs, batch->machine, &pack, &refusal);
    if (submitted) {
        int nodes = pack.launches[0]->setup->nodes;
        printf("Submitted job %s: %zu launch%s on %d node%s, for up to %s\n",
               record_text(batch->jobs.items[batch->jobs.count - 1].record, "id"), pack.count,
               pack.count == 1 ? "" : "es", nodes, nodes == 1 ? "" : "s",
               duration_text(pack.seconds).text);
        look_soon(batch);
    } else if (queue_is_full(&refusal)) {
        for (size_t at = 0; at < pack.count; at++)
            pack_add(&batch->waiting, pack.launches[at]);
    } else if (!last_signal) {
        // Other jobs may be within the limit that this one broke, so they are still tried.
        const Machine *machine = batch->machine;
        error_set(error, STATUS_NOT_RUN, "Slurm refused the job %s/" JOBS_FOLDER "/%ld: %s%s",
                  batch->jobs.folder, batch->jobs.last_number, refusal.message,
                  !machine->slurm.account[0] && strstr(refusal.message, "ccount")
                      ? "; set slurm.account in the profile, or SBATCH_ACCOUNT"
                      : "");
        for (size_t at = 0; at < pack.count; at++)
            record_write(pack.launches[at]->folder, &LAUNCH_RECORD,
                         json_pack("{s:i, s:o, s:b}", "exit_code", STATUS_NOT_RUN, "cause",
                                   record_string(refusal.message), "cut_short", true),
                         error);
    }
    free(pack.launches);
    return !queue_is_full(&refusal) && !last_signal;
}

// Returns whether to go on.
static bool look_at_queue(Batch *batch, Error *error) {
    const SlurmSettings *slurm = &batch->machine->slurm;
    batch->pause = fmin(fmax(slurm->poll, GLANCE_SECONDS), 1.5 * batch->pause);
    batch->next_look = wall_seconds() + batch->pause;
    QueueView view;
    Error complaint = {};
    if (!queue_look(slurm_get_partition_name(batch->machine), &view, &complaint))
        return wall_seconds() - batch->last_answer < PATIENCE_SECONDS ||
               fail(error, STATUS_NOT_RUN,
                    "Slurm has stopped answering, and the jobs are left as they are: %s",
                    complaint.message);
    batch->last_answer = wall_seconds();
    for (size_t at = 0; at < batch->jobs.count;) {
        Job *job = &batch->jobs.items[at];
        if (job_settle(&batch->jobs, job, &view)) {
            close_job(batch, job);
            jobs_drop(&batch->jobs, at);
        } else {
            report_state(batch, job, &view);
            if (batch->stopping) // again, since a request that comes before the ranks is lost
                queue_signal(record_text(job->record, "name"), "USR2", &(Error){});
            at++;
        }
    }
    for (bool room = true; room && batch->waiting.count > 0; view.active++, view.total_active++)
        room = (slurm->max_jobs == 0 || view.active < slurm->max_jobs) &&
               (slurm->max_total_jobs == 0 || view.total_active < slurm->max_total_jobs) &&
               submit_next(batch, error);
    if (batch->waiting.count > 0 && !batch->told_full && !last_signal) {
        puts("The queue takes no more jobs for now; the rest follow as it empties.");
        batch->told_full = true;
    }
    json_decref(view.jobs);
    return true;
}

// Returns whether to go on.
static bool answer_signal(Batch *batch, int number, Error *error) {
    bool runs =
        batch->lone && batch->jobs.count > 0 && file_exists(batch->lone->folder, LAUNCH_LOG);
    if (runs && number != SIGHUP) {
        batch->stopping |= number != SIGUSR1;
        queue_signal(record_text(batch->jobs.items[0].record, "name"),
                     number == SIGUSR1 ? "USR1" : "USR2", &(Error){});
        look_soon(batch);
        return true;
    }
    if (number == SIGUSR1 || (number == SIGUSR2 && !batch->lone))
        return true;
    // Nothing would pick up the rerun of a search, which has no name in a study.
    bool is_rerun = !batch->lone && batch->count == 1 && !batch->launches->name[0];
    if (!is_rerun && (number == SIGHUP || (number == SIGTERM && !batch->lone)))
        return fail(error, STATUS_NOT_RUN,
                    "stopped waiting (%s). The jobs go on, and the same command picks them up",
                    strsignal(number));
    puts("Cancelling the jobs.");
    Jobs all = jobs_read(batch->jobs.folder); // with one whose submission was cut off
    jobs_cancel(&all, error);
    jobs_free(&all);
    return fail(error, STATUS_NOT_RUN, "stopped on request (%s)", strsignal(number));
}

static void wait_for_jobs(Batch *batch, Error *error) {
    Error refusal = {};
    while (batch->jobs.count + batch->waiting.count > 0) {
        ticker_clear(&batch->ticker);
        int number = last_signal;
        last_signal = 0;
        if (number && !answer_signal(batch, number, error))
            return;
        for (size_t at = 0; at < batch->jobs.count; at++)
            glance_at(batch, &batch->jobs.items[at]);
        if (wall_seconds() >= batch->next_look && !look_at_queue(batch, &refusal))
            break;
        show_progress(batch);
        nanosleep(&(struct timespec){.tv_nsec = (long)(GLANCE_SECONDS * 1e9)}, nullptr);
    }
    if (refusal.status != STATUS_PASSED)
        error_set(error, refusal.status, "%s", refusal.message);
}

bool batch_run(const Machine *machine, const char *folder, const Launch *launches, size_t count,
               Error *error) {
    Batch batch = {.machine = machine,
                   .launches = launches,
                   .count = count,
                   .places = json_object(),
                   .seen = json_object(),
                   .jobs = jobs_read(folder),
                   .lone = count == 1 && launches->all_output ? launches : nullptr,
                   .pause = GLANCE_SECONDS,
                   .last_answer = wall_seconds()};
    if (batch.lone)
        batch.ticker =
            (Ticker){.echoes = true, .path = format_text("%s/" LAUNCH_LOG, batch.lone->folder)};
    json_t *queued = jobs_open_launches(folder);
    for (size_t at = 0; at < count; at++) {
        json_object_set_new(batch.places, launches[at].name, json_integer((json_int_t)at));
        if (!json_object_get(queued, launches[at].name))
            pack_add(&batch.waiting, &launches[at]);
    }
    if (batch.jobs.count > 0)
        printf("Waiting for %zu job%s submitted earlier.\n", batch.jobs.count,
               batch.jobs.count == 1 ? "" : "s");
    struct sigaction before[COUNT_OF(CAUGHT)];
    for (size_t at = 0; at < COUNT_OF(CAUGHT); at++)
        if (sigaction(CAUGHT[at], nullptr, &before[at]) == 0 && before[at].sa_handler != SIG_IGN)
            sigaction(CAUGHT[at], &(struct sigaction){.sa_handler = note_signal}, nullptr);
    wait_for_jobs(&batch, error);
    ticker_end(&batch.ticker);
    for (size_t at = 0; at < COUNT_OF(CAUGHT); at++)
        sigaction(CAUGHT[at], &before[at], nullptr);
    json_decref(queued);
    json_decref(batch.places);
    json_decref(batch.seen);
    jobs_free(&batch.jobs);
    free(batch.waiting.launches);
    return error->status == STATUS_PASSED;
}
