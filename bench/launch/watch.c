#include "bench/launch/watch.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "bench/launch/task.h"
#include "solver/base/memory.h"
#include "solver/base/timer.h"
#include "verify/system/files.h"

#define WATCH_SECONDS 0.01
// Each end of the timed span is seen up to WATCH_SECONDS late, which is then 2 % of it at most.
#define LEAST_SPAN (50 * WATCH_SECONDS)

typedef struct {
    long lines; // steps begun by then
    double when;
} Sighting;

struct Watch {
    const char *folder;
    const json_t *outside;
    char *work_folder, *path;
    regex_t pattern;
    bool self_timed; // the program reports its time per step
    long offset;     // of the first line not yet read
    double started, reported;
    Sighting first, warm, last; // `warm` is the first after the warm-up
    bool saw_nan, has_work_directory;
    Watcher other; // that the process had already
};

static void read_line(void *reader, char *line) {
    Watch *watch = reader;
    regmatch_t groups[2];
    if (regexec(&watch->pattern, line, 2, groups, 0) != 0)
        return;
    bool has_index =
        json_is_true(json_object_get(watch->outside, "has_step_index")) && groups[1].rm_so >= 0;
    watch->last.lines =
        (has_index ? strtol(line + groups[1].rm_so, nullptr, 10) : watch->last.lines) + 1;
    watch->saw_nan |= strstr(line, "NaN") != nullptr;
    if (watch->self_timed && groups[1].rm_so >= 0) {
        line[groups[1].rm_eo] = '\0';
        char *number = line + groups[1].rm_so;
        char *exponent = strpbrk(number, "dD"); // as Fortran writes it
        if (exponent)
            *exponent = 'e';
        watch->reported = strtod(number, nullptr);
    }
}

static void look(void *watcher) {
    Watch *watch = watcher;
    long before = watch->last.lines;
    if (watch->other.look)
        watch->other.look(watch->other.context);
    file_read_on(watch->path, &watch->offset, true, read_line, watch);
    if (watch->last.lines == before)
        return;
    watch->last.when = wall_seconds();
    if (before == 0)
        watch->first = watch->last;
    if (watch->warm.lines == 0 &&
        (double)watch->last.lines > record_number(watch->outside, "warmup_steps"))
        watch->warm = watch->last;
}

static bool copy_inputs(const char *inputs, const char *to, Error *error) {
    if (!create_scratch_directory(to, error))
        return false;
    if (!inputs[0])
        return true;
    Process copy = {};
    words_split(&copy.arguments, "cp -RL --", " ");
    words_take(&copy.arguments, format_text("%s/.", inputs));
    words_add(&copy.arguments, to);
    char *answer = process_ask(&copy, error);
    process_free(&copy);
    free(answer);
    return error->status == STATUS_PASSED;
}

Watch *watch_start(const char *folder, const json_t *outside, Process *command, Error *error) {
    Watch *watch = NEW(Watch, 1);
    *watch = (Watch){.folder = folder,
                     .outside = outside,
                     .self_timed = record_text(outside, "step_seconds")[0]};
    if (regcomp(&watch->pattern,
                record_text(outside, watch->self_timed ? "step_seconds" : "step_line"),
                REG_EXTENDED) != 0) {
        error_set_at(error, folder, 0, "the task holds no usable pattern");
        free(watch);
        return nullptr;
    }
    const char *output = record_text(outside, "output");
    watch->work_folder = format_text("%s/work", folder);
    watch->path = format_text("%s/%s", output[0] ? watch->work_folder : folder,
                              output[0] ? output : LAUNCH_LOG);
    if (output[0] && !is_contained_path(output))
        error_set_at(error, folder, 0,
                     "program.output must be a relative path without '..', but is '%s'", output);
    // An output file among the inputs is an earlier run's.
    if (error->status != STATUS_PASSED ||
        !copy_inputs(record_text(outside, "inputs"), watch->work_folder, error) ||
        (output[0] && !file_remove(watch->work_folder, output, error))) {
        watch_free(watch);
        return nullptr;
    }
    watch->has_work_directory = true;
    command->folder = watch->work_folder;
    watch->other = command->watcher;
    if (!watch->self_timed)
        command->watcher = (Watcher){look, watch, WATCH_SECONDS};
    watch->started = wall_seconds();
    return watch;
}

static json_t *reported_time(Watch *watch, Error *error) {
    file_read_on(watch->path, &watch->offset, false, read_line, watch);
    if (isfinite(watch->reported) && watch->reported > 0)
        return json_pack("{s:f, s:s}", "seconds_per_step", watch->reported, "timed_by",
                         "step_seconds");
    error_set(error, STATUS_RUN_FAILED, "step_seconds finds no time above 0 in %s", watch->path);
    return nullptr;
}

static json_t *observed_time(const Watch *watch, Error *error) {
    long steps = watch->warm.lines ? watch->last.lines - watch->warm.lines : 0;
    double span = watch->last.when - watch->warm.when;
    if (watch->saw_nan)
        error_set(error, STATUS_RUN_FAILED, "its steps gave NaN; see %s", watch->path);
    else if (watch->last.lines == 0)
        error_set(error, STATUS_RUN_FAILED, "%s shows no step; see also %s/" LAUNCH_LOG,
                  watch->path, watch->folder);
    else if (steps < 1 || span < LEAST_SPAN)
        error_set(error, STATUS_RUN_FAILED,
                  "its %ld steps in %s are too few to time, or were written all at once: those "
                  "after the warm-up must take %g s",
                  watch->last.lines, watch->path, LEAST_SPAN);
    else
        return json_pack("{s:f, s:f, s:I, s:I, s:s}", "seconds_per_step", span / (double)steps,
                         "setup_seconds", watch->first.when - watch->started, "steps",
                         (json_int_t)watch->last.lines, "timed_steps", (json_int_t)steps,
                         "timed_by", "step_line");
    return nullptr;
}

bool watch_record(Watch *watch, Error *error) {
    json_t *record = watch->self_timed ? reported_time(watch, error) : observed_time(watch, error);
    return record && record_write(watch->folder, &OUTSIDE_RECORD, record, error);
}

void watch_free(Watch *watch) {
    if (!watch)
        return;
    if (watch->has_work_directory)
        seal_scratch_directory(watch->work_folder);
    regfree(&watch->pattern);
    free(watch->work_folder);
    free(watch->path);
    free(watch);
}
