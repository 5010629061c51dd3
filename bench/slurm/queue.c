#include "bench/slurm/queue.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/records.h"
#include "verify/system/process.h"

// Users set these for their own listings. They would hide jobs, which would then be submitted
// twice.
static void unset_preferences(Words *environment) {
    static const char *const PREFIXES[] = {"SQUEUE_", "SINFO_",       "SCANCEL_",
                                           "SACCT_",  "SBATCH_WAIT=", "SBATCH_ARRAY_INX="};
    for (char **variable = environ; *variable; variable++)
        for (size_t at = 0; at < COUNT_OF(PREFIXES); at++)
            if (strncmp(*variable, PREFIXES[at], strlen(PREFIXES[at])) == 0)
                words_take(environment,
                           format_text("%.*s", (int)strcspn(*variable, "="), *variable));
}

static char *ask_and_free(Process *process, Error *error) {
    unset_preferences(&process->environment);
    char *answer = process_ask(process, error);
    process_free(process);
    return answer;
}

char *slurm_ask(const char *command, const char *last, Error *error) {
    Process process = {};
    words_split(&process.arguments, command, " ");
    if (last)
        words_add(&process.arguments, last);
    return ask_and_free(&process, error);
}

bool state_has_ended(const char *state) {
    static const char *const ENDS[] = {"COMPLETED", "FAILED",   "TIMEOUT",   "OUT_OF_MEMORY",
                                       "CANCELLED", "DEADLINE", "NODE_FAIL", "BOOT_FAIL",
                                       "PREEMPTED", "REVOKED"};
    for (size_t at = 0; at < COUNT_OF(ENDS); at++)
        if (strcmp(state, ENDS[at]) == 0)
            return true;
    return false;
}

static void read_job(const char *line, const char *partition, QueueView *view) {
    enum { ID, STATE, PARTITIONS, REASON, NAME, FIELDS };
    Words fields = {};
    words_split(&fields, line, "|");
    if (fields.count >= FIELDS) {
        char **field = fields.items;
        Words partitions = {};
        words_split(&partitions, field[PARTITIONS], ",");
        view->total_active += !state_has_ended(field[STATE]);
        view->active +=
            !state_has_ended(field[STATE]) && (!partition[0] || words_hold(&partitions, partition));
        json_object_set_new_nocheck(view->jobs, field[NAME],
                                    json_pack("{s:o, s:o, s:o}", "id", record_string(field[ID]),
                                              "state", record_string(field[STATE]), "reason",
                                              record_string(field[REASON])));
        words_free(&partitions);
    }
    words_free(&fields);
}

QueueView queue_read(char *answer, const char *partition) {
    QueueView view = {.jobs = json_object()};
    for (const char *line; (line = strsep(&answer, "\n"));)
        read_job(line, partition, &view);
    return view;
}

bool queue_look(const char *partition, QueueView *view, Error *error) {
    char *user = format_text("--user=%u", getuid());
    char *answer = slurm_ask("squeue --noheader --all --array --states=all --format=%i|%T|%P|%r|%j",
                             user, error);
    free(user);
    *view = answer ? queue_read(answer, partition) : (QueueView){};
    free(answer);
    return view->jobs != nullptr;
}

// Slurm replaces % symbols in the whole path, unless it has a backslash, which it then drops.
static char *output_option(const char *path) {
    char special = strchr(path, '\\') ? '\\' : '%';
    char *option = NEW(char, 2 * strlen(path) + sizeof "--output=");
    for (char *end = stpcpy(option, "--output="); *path; path++) {
        if (*path == special)
            *end++ = special;
        *end++ = *path;
    }
    return option;
}

char *queue_submit(const char *name, const char *script, const char *log, Error *error) {
    if (getenv("SBATCH_CLUSTERS")) {
        error_set(error, STATUS_NOT_RUN,
                  "squeue and scancel ignore SBATCH_CLUSTERS; set SLURM_CLUSTERS instead");
        return nullptr;
    }
    Process process = {};
    words_split(&process.arguments, "sbatch --parsable", " ");
    words_take(&process.arguments, format_text("--job-name=%s", name));
    words_take(&process.arguments, output_option(log));
    words_add(&process.arguments, script);
    char *id = ask_and_free(&process, error);
    if (id)
        id[strcspn(id, ";\n")] = '\0';
    return id;
}

bool queue_is_full(const Error *error) {
    return strstr(error->message, "MaxSubmitJob") || strstr(error->message, "GrpSubmitJob");
}

bool queue_signal(const char *name, const char *signal, Error *error) {
    char *command = format_text("scancel --user=%u %s%s", getuid(), signal ? "--signal=" : "",
                                signal ? signal : "");
    char *option = format_text("--name=%s", name);
    char *answer = slurm_ask(command, option, error);
    bool sent = answer != nullptr;
    free(answer);
    free(option);
    free(command);
    return sent;
}

char *queue_history(const char *id) {
    char *option = format_text("--jobs=%s", id);
    char *state = id[0] ? slurm_ask("sacct --allocations --noheader --parsable2 --format=State",
                                    option, &(Error){})
                        : nullptr;
    free(option);
    if (state)
        state[strcspn(state, " +\n")] = '\0'; // as in "CANCELLED by 1000"
    if (state && state_has_ended(state))
        return state;
    free(state);
    return nullptr;
}
