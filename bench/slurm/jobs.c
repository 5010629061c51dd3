#include "bench/slurm/jobs.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define JOB_SCRIPT "job.sh"
#define JOB_LOG "job.log"

static const RecordKind JOB_RECORD = {"job.json", "lockstep-job", 1};

static void add_job(Jobs *jobs, Job job) {
    RESERVE(jobs->items, jobs->capacity, jobs->count + 1);
    jobs->items[jobs->count++] = job;
}

static void job_free(Job *job) {
    free(job->folder);
    json_decref(job->record);
}

// The name selects the job to cancel, and each launch a directory to write into.
static bool is_valid_job_record(const json_t *record) {
    const json_t *launches = json_object_get(record, "launches");
    bool is_valid = fnmatch("lockstep-+([0-9a-f])", record_text(record, "name"), FNM_EXTMATCH) == 0;
    for (size_t index = 0; is_valid && index < json_array_size(launches); index++) {
        const char *name = json_string_value(json_array_get(launches, index));
        is_valid = name && (!name[0] || is_contained_path(name));
    }
    return is_valid;
}

Jobs jobs_read(const char *folder) {
    Jobs jobs = {.folder = folder};
    char *parent = format_text("%s/" JOBS_FOLDER, folder);
    struct dirent **entries = nullptr;
    int count = scandir(parent, &entries, nullptr, versionsort);
    for (int at = 0; at < count; at++) {
        long number = strtol(entries[at]->d_name, nullptr, 10);
        Job job = {.folder = format_text("%s/%s", parent, entries[at]->d_name)};
        job.record = number > 0 ? record_read(job.folder, &JOB_RECORD, &(Error){}) : nullptr;
        jobs.last_number = number > jobs.last_number ? number : jobs.last_number;
        if (job.record && !json_object_get(job.record, "state") && is_valid_job_record(job.record))
            add_job(&jobs, job);
        else
            job_free(&job);
        free(entries[at]);
    }
    free(entries);
    free(parent);
    return jobs;
}

void jobs_drop(Jobs *jobs, size_t index) {
    job_free(&jobs->items[index]);
    memmove(jobs->items + index, jobs->items + index + 1, (--jobs->count - index) * sizeof(Job));
}

void jobs_free(Jobs *jobs) {
    while (jobs->count > 0)
        jobs_drop(jobs, jobs->count - 1);
    free(jobs->items);
}

static const char *launch_name(const Job *job, size_t launch) {
    const char *name =
        json_string_value(json_array_get(json_object_get(job->record, "launches"), launch));
    return name ? name : "";
}

size_t job_launch_count(const Job *job) {
    return json_array_size(json_object_get(job->record, "launches"));
}

char *job_launch_folder(const Jobs *jobs, const Job *job, size_t launch) {
    const char *name = launch_name(job, launch);
    return format_text("%s%s%s", jobs->folder, name[0] ? "/" : "", name);
}

json_t *jobs_open_launches(const char *folder) {
    Jobs jobs = jobs_read(folder);
    json_t *names = json_object();
    for (size_t job = 0; job < jobs.count; job++)
        for (size_t at = 0; at < job_launch_count(&jobs.items[job]); at++)
            json_object_set_new(names, launch_name(&jobs.items[job], at), json_true());
    jobs_free(&jobs);
    return names;
}

static bool job_save(const Job *job, Error *error) {
    return record_write(job->folder, &JOB_RECORD, json_incref(job->record), error);
}

static bool create_job_directory(const Jobs *jobs, const Job *job, Error *error) {
    char *log_path = format_text("%s/" JOB_LOG, job->folder);
    bool is_created =
        create_owned_directory(jobs->folder, job->folder + strlen(jobs->folder) + 1, error) &&
        create_owned_file(log_path, "", error);
    free(log_path);
    return is_created;
}

static bool write_files(const Jobs *jobs, const Machine *machine, const Pack *pack, const Job *job,
                        Error *error) {
    for (size_t at = 0; at < pack->count; at++) {
        const Launch *launch = pack->launches[at];
        if (!launch_prepare(launch, error) || !launch_write_tasks(launch, error))
            return false;
        json_array_append_new(json_object_get(job->record, "launches"), json_string(launch->name));
    }
    NewFile script;
    if (!create_job_directory(jobs, job, error) ||
        !new_file_start(job->folder, JOB_SCRIPT, &script, error))
        return false;
    script_print(machine, pack, script.stream);
    return new_file_finish(&script, error) && job_save(job, error);
}

static char *submit(const Job *job, Error *error) {
    char *folder = path_absolute(job->folder);
    char *script = format_text("%s/" JOB_SCRIPT, folder);
    char *log = format_text("%s/" JOB_LOG, folder);
    char *id = queue_submit(record_text(job->record, "name"), script, log, error);
    free(log);
    free(script);
    free(folder);
    return id;
}

bool jobs_submit(Jobs *jobs, const Machine *machine, const Pack *pack, Error *error) {
    unsigned long long token = 0;
    getentropy(&token, sizeof token);
    Job job = {format_text("%s/" JOBS_FOLDER "/%ld", jobs->folder, ++jobs->last_number),
               json_pack("{s:o, s:i, s:f, s:[]}", "name", json_sprintf("lockstep-%016llx", token),
                         "nodes", pack->launches[0]->setup->nodes, "seconds", pack->seconds,
                         "launches")};
    char *id = write_files(jobs, machine, pack, &job, error) ? submit(&job, error) : nullptr;
    if (id) {
        json_object_set_new(job.record, "id", record_string(id));
        add_job(jobs, job);
        free(id);
        return job_save(&job, error);
    }
    // After any other failure the job may have got through, so its record stays, to be settled.
    if (queue_is_full(error) && remove_owned_files(job.folder, "", &(Error){}))
        jobs->last_number--;
    job_free(&job);
    return false;
}

// Where there is no accounting, the job's log may still tell: slurmstepd writes why it ended the
// job.
static char *forgotten_state(const Job *job) {
    static const char *const SIGNS[][2] = {
        {"DUE TO TIME LIMIT", "TIMEOUT"},   {"DUE TO NODE FAILURE", "NODE_FAIL"},
        {"DUE TO PREEMPTION", "PREEMPTED"}, {"oom-kill", "OUT_OF_MEMORY"},
        {"oom_kill", "OUT_OF_MEMORY"},      {"CANCELLED AT", "CANCELLED"}};
    char *state = queue_history(record_text(job->record, "id"));
    char *log = file_read(job->folder, JOB_LOG);
    for (size_t at = 0; !state && log && at < COUNT_OF(SIGNS); at++)
        if (strstr(log, SIGNS[at][0]))
            state = format_text("%s", SIGNS[at][1]);
    free(log);
    return state ? state : format_text("UNKNOWN");
}

static char *describe_end(const Job *job, const char *state, bool started) {
    const char *id = record_text(job->record, "id");
    const char *when = started ? "" : " before this launch began";
    if (strcmp(state, "TIMEOUT") == 0)
        return format_text("Slurm job %s reached its time limit (TIMEOUT)%s", id, when);
    if (strcmp(state, "NODE_FAIL") == 0)
        return format_text("Slurm job %s lost a node (NODE_FAIL)%s", id, when);
    if (strcmp(state, "UNKNOWN") == 0 && !id[0])
        return format_text("Slurm did not take the job %s/" JOB_SCRIPT, job->folder);
    return format_text("Slurm job %s ended as %s%s; see %s/" JOB_LOG, id, state, when, job->folder);
}

static void blame_job(const Job *job, const char *state, const char *folder) {
    bool started = launch_has_begun(folder);
    // What the job never reached has not run, unless the script itself gave up.
    bool failed = started ? strcmp(state, "CANCELLED") != 0 : strcmp(state, "FAILED") == 0;
    json_t *record = record_read(folder, &LAUNCH_RECORD, &(Error){});
    record = record ? record : json_object();
    char *cause = describe_end(job, state, started);
    json_object_update_new(record, json_pack("{s:i, s:o, s:b, s:s}", "exit_code",
                                             failed ? STATUS_RUN_FAILED : STATUS_NOT_RUN, "cause",
                                             record_string(cause), "cut_short", true, "job",
                                             record_text(job->record, "id")));
    if (started && strcmp(state, "TIMEOUT") == 0)
        json_object_set(record, "job_seconds", json_object_get(job->record, "seconds"));
    record_write(folder, &LAUNCH_RECORD, record, &(Error){});
    free(cause);
}

// A launch that failed earlier in the job keeps its own cause, and so does a run that checkpointed.
static void blame_unfinished(const Jobs *jobs, const Job *job, const char *state) {
    bool met_the_end = strcmp(state, "COMPLETED") != 0;
    for (size_t at = job_launch_count(job); at-- > 0;) {
        char *folder = job_launch_folder(jobs, job, at);
        LaunchState launch = launch_state(folder, nullptr);
        if (launch == LAUNCH_OPEN ||
            (launch == LAUNCH_CUT_SHORT && met_the_end && !file_exists(folder, RUN_RECORD.file)))
            blame_job(job, state, folder);
        // srun may see the end first, and the script then starts a launch that fails at once.
        char *log = file_read(folder, LAUNCH_LOG);
        met_the_end &= !log || strstr(log, "Unable to create step") || strstr(log, "has expired");
        free(log);
        free(folder);
    }
}

bool job_settle(const Jobs *jobs, Job *job, const QueueView *view) {
    const json_t *listed = json_object_get(view->jobs, record_text(job->record, "name"));
    if (listed)
        json_object_set(job->record, "id", json_object_get(listed, "id"));
    if (listed && !state_has_ended(record_text(listed, "state")))
        return false;
    char *state = listed ? format_text("%s", record_text(listed, "state")) : forgotten_state(job);
    blame_unfinished(jobs, job, state);
    json_object_set_new(job->record, "state", json_string(state));
    job_save(job, &(Error){});
    char *log_path = format_text("%s/" JOB_LOG, job->folder);
    seal_owned_file(log_path);
    free(log_path);
    free(state);
    return true;
}

static bool settle_all(Jobs *jobs, Error *error) {
    QueueView view = {};
    if (jobs->count > 0 && !queue_look("", &view, error))
        return false;
    for (size_t at = jobs->count; at-- > 0;)
        if (job_settle(jobs, &jobs->items[at], &view))
            jobs_drop(jobs, at);
    json_decref(view.jobs);
    return true;
}

bool jobs_cancel(Jobs *jobs, Error *error) {
    enum { MOST_SECONDS = 120 };
    for (size_t at = 0; at < jobs->count; at++)
        queue_signal(record_text(jobs->items[at].record, "name"), nullptr,
                     &(Error){}); // it may have ended
    for (unsigned waited = 0, pause = 1; settle_all(jobs, error) && jobs->count > 0;
         waited += pause++) {
        if (waited > MOST_SECONDS)
            return fail(error, STATUS_NOT_RUN, "Slurm job %s was cancelled, but has not ended yet",
                        record_text(jobs->items[0].record, "id"));
        sleep(pause);
    }
    return jobs->count == 0;
}

static bool refuse_open_job(const Jobs *jobs, Error *error) {
    return jobs->count == 0 || fail_at(error, jobs->folder, 0,
                                       "Slurm job %s is still to write here; wait for it with the "
                                       "command that submitted it, or add --force to cancel it",
                                       record_text(jobs->items[0].record, "id"));
}

bool jobs_catch_up(const char *folder, bool may_remain, Error *error) {
    Jobs jobs = jobs_read(folder);
    bool caught_up = settle_all(&jobs, error) && (may_remain || refuse_open_job(&jobs, error));
    jobs_free(&jobs);
    return caught_up;
}

bool jobs_clear(const char *folder, bool force, Error *error) {
    if (!force)
        return jobs_catch_up(folder, false, error);
    Jobs jobs = jobs_read(folder);
    bool cleared = jobs_cancel(&jobs, error);
    jobs_free(&jobs);
    return cleared;
}
