#include "bench/launch/task.h"

#include <stdlib.h>
#include <string.h>

#include "bench/launch/watch.h"
#include "bench/support/digest.h"
#include "bench/support/units.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/output_directory.h"
#include "verify/results.h"
#include "verify/system/files.h"
#include "verify/validation.h"

const RecordKind TASK_RECORD = {"task.json", "lockstep-task", 1};

// The first line of the log that starts with `prefix`, or null. It ends at the next newline.
static const char *find_line(const char *log, const char *prefix) {
    const char *line = log ? strstr(log, prefix) : nullptr;
    while (line && line != log && line[-1] != '\n')
        line = strstr(line + 1, prefix);
    return line;
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\n");
}

// What the launcher had to say, or "".
static const char *launcher_complaint(const char *log) {
    static const char *const PREFIXES[] = {"slurmstepd", "srun: error", "mpirun noticed",
                                           "prterun noticed"};
    const char *line = nullptr;
    for (size_t at = 0; !line && at < COUNT_OF(PREFIXES); at++)
        line = find_line(log, PREFIXES[at]);
    return line ? line : "";
}

// The launcher's exit code cannot tell this: a repeated request may reach ranks as they exit.
static bool stopped_in_good_order(const char *folder) {
    json_t *run = record_read(folder, &RUN_RECORD, &(Error){});
    bool stopped = run && strcmp(record_text(run, "stop_reason"), "signal") == 0;
    json_decref(run);
    return stopped;
}

// The solver's own message if it left one, else how it ended and where to read more. Returns
// whether the program gave up by itself.
static bool explain_failure(const char *folder, const json_t *task, ProcessEnd end, Error *error) {
    char *log = file_read(folder, LAUNCH_LOG);
    const char *message = find_line(log, MESSAGE_PREFIX);
    const char *complaint = launcher_complaint(log);
    bool gave_up = false;
    // After bad input, run.json is that of an earlier run.
    if (message && end.code != STATUS_BAD_INPUT && stopped_in_good_order(folder))
        end.code = STATUS_NOT_RUN;
    if (end.timed_out) {
        error_set(error, STATUS_RUN_FAILED, "it was stopped at its time_limit of %s",
                  duration_text(record_number(task, "time_limit")).text);
    } else if (end.interruption && !(message && end.code == STATUS_NOT_RUN)) {
        error_set(error, STATUS_NOT_RUN, "stopped on request (%s)", strsignal(end.interruption));
    } else if (message) {
        bool known = end.code == STATUS_BAD_INPUT || end.code == STATUS_NOT_RUN;
        message += strlen(MESSAGE_PREFIX);
        error_set(error, known ? (Status)end.code : STATUS_RUN_FAILED, "%.*s", line_length(message),
                  message);
        gave_up = end.code != STATUS_NOT_RUN;
    } else if (end.hung) {
        error_set(error, STATUS_RUN_FAILED,
                  "the launcher hung after its ranks had ended, and was killed; see %s/%s", folder,
                  LAUNCH_LOG);
    } else if (end.signal) {
        error_set(error, STATUS_RUN_FAILED, "the solver was ended by signal %d (%s); see %s/%s",
                  end.signal, strsignal(end.signal), folder, LAUNCH_LOG);
    } else {
        error_set(error, STATUS_RUN_FAILED, "the launch ended with exit code %d%s%s%.*s; see %s/%s",
                  end.code, end.code == 0 ? " but left no record" : "", complaint[0] ? ": " : "",
                  line_length(complaint), complaint, folder, LAUNCH_LOG);
    }
    free(log);
    return gave_up;
}

// A job may wait for days, and the build be replaced meanwhile.
static bool check_executable(const json_t *task, Error *error) {
    const char *expected = record_text(task, "executable_hash");
    const char *path = record_text(task, "executable");
    return !expected[0] || strcmp(digest_of_file(path).text, expected) == 0 ||
           fail(error, STATUS_NOT_RUN, "%s has changed since the study began", path);
}

// A launcher that does not suit the MPI library starts each rank as a run of its own, and one
// without a host list starts them all on one node.
static void check_resources(const char *folder, const json_t *task, Error *error) {
    json_t *run = record_read(folder, &RUN_RECORD, &(Error){});
    RequestedResources requested = {(int)record_number(task, "nodes"),
                                    (int)record_number(task, "ranks"),
                                    (int)record_number(task, "threads")};
    if (run)
        validate_run_resources(run, requested, error);
    json_decref(run);
}

// That of the run which was to write this one's checkpoint, if there is one.
static LaunchState first_leg_state(const char *folder, const json_t *task, Error *error) {
    if (!json_is_true(json_object_get(task, "after_first_leg")))
        return LAUNCH_COMPLETED;
    char *leg = format_text("%s/" FIRST_LEG_FOLDER, folder);
    Error cause = {};
    LaunchState state = launch_state(leg, &cause);
    if (state == LAUNCH_FAILED && has_unconverged_run(leg)) // it is meant to stop early
        state = LAUNCH_COMPLETED;
    free(leg);
    error_set(&cause, STATUS_NOT_RUN, "it did not end");
    if (state != LAUNCH_COMPLETED)
        error_set(error, cause.status, "in its first leg: %s", cause.message);
    return state;
}

// Returns whether the program gave up by itself.
static bool carry_out(const char *folder, const json_t *task, Process *command, Outcome *outcome) {
    const json_t *outside = json_object_get(task, "outside");
    Error *error = &outcome->error;
    Watch *watch = outside ? watch_start(folder, outside, command, error) : nullptr;
    if (error->status != STATUS_PASSED)
        return false;
    ProcessEnd end = process_run(command);
    outcome->interrupted = end.interruption != 0;
    bool gave_up = false;
    if (end.code != 0 ||
        (outside ? end.timed_out || end.interruption : !file_exists(folder, RUN_RECORD.file)))
        gave_up = explain_failure(folder, task, end, error);
    else if (outside)
        gave_up = !watch_record(watch, error);
    else
        check_resources(folder, task, error);
    watch_free(watch);
    return gave_up;
}

static void record_end(const char *folder, const json_t *task, const Process *command, bool gave_up,
                       Error *error) {
    char *text = process_describe(command);
    json_t *record =
        json_pack("{s:i, s:o, s:b, s:o, s:b}", "exit_code", (int)error->status, "cause",
                  record_string(error->message), "cut_short",
                  error->status != STATUS_PASSED && !gave_up, "command", record_string(text),
                  "oversubscribed", json_is_true(json_object_get(task, "oversubscribed")));
    free(text);
    const char *job = getenv("SLURM_JOB_ID");
    if (job)
        json_object_set_new(record, "job", record_string(job));
    Error unwritten = {};
    if (record_write(folder, &LAUNCH_RECORD, record, &unwritten))
        return;
    // On a full disk the log could not take the solver's message, so only this names the cause.
    Error before = *error;
    *error = (Error){};
    error_set(error, STATUS_RUN_FAILED, "%s%s%s", unwritten.message,
              before.message[0] ? "; before that, " : "", before.message);
}

Outcome task_run(const char *folder, const json_t *task, const Process *command, Ticker ticker) {
    char *log = format_text("%s/" LAUNCH_LOG, folder);
    Process process = *command;
    process.errors_path = log;
    process.output_path = ticker.echoes ? nullptr : log;
    process.time_limit = record_number(task, "time_limit");
    ticker_attach(&ticker, &process);
    Outcome outcome = {};
    bool has_log = create_owned_file(log, LAUNCH_LOG_HEADER "\n", &outcome.error);
    LaunchState before = has_log ? first_leg_state(folder, task, &outcome.error) : LAUNCH_OPEN;
    bool gave_up = before == LAUNCH_FAILED ||
                   (before == LAUNCH_COMPLETED && check_executable(task, &outcome.error) &&
                    carry_out(folder, task, &process, &outcome));
    ticker_end(&ticker);
    if (has_log)
        seal_owned_file(log);
    adopt_unrecorded_run(folder);
    record_end(folder, task, command, gave_up, &outcome.error);
    free(log);
    return outcome;
}

LaunchState launch_state(const char *folder, Error *cause) {
    json_t *record = record_read_verdict(folder, &LAUNCH_RECORD, &(Error){});
    Status status = (Status)record_number(record, "exit_code");
    LaunchState state = LAUNCH_OPEN;
    if (record && status != STATUS_PASSED) {
        state =
            json_is_true(json_object_get(record, "cut_short")) ? LAUNCH_CUT_SHORT : LAUNCH_FAILED;
        if (cause)
            error_set(cause, status, "%s", record_text(record, "cause"));
    } else if (record &&
               (file_exists(folder, RUN_RECORD.file) || file_exists(folder, OUTSIDE_RECORD.file))) {
        state = LAUNCH_COMPLETED;
    }
    json_decref(record);
    return state;
}

bool launch_has_begun(const char *folder) {
    return file_exists(folder, LAUNCH_LOG) || file_exists(folder, FIRST_LEG_FOLDER "/" LAUNCH_LOG);
}
