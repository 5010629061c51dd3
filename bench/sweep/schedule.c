#include "bench/sweep/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "bench/outside/ucns3d_folder.h"
#include "bench/study/variations.h"
#include "bench/support/template.h"
#include "bench/sweep/out_folder.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d_input.h"
#include "verify/system/files.h"

// One for each problem, named by its settings, which outlast a change of the problems' order.
static char *inputs_folder(const Sweep *sweep, const Point *point) {
    return format_text("%s/" LAUNCHES_FOLDER "/ucns3d-%s", sweep->folder,
                       input_digest(point->input).text);
}

static json_t *fill_arguments(const Point *point) {
    const Case *settings = &point->input->settings;
    json_t *values =
        json_pack("{s:i, s:I, s:I}", "order", settings->scheme.order, "steps",
                  (json_int_t)settings->time.steps, "cells", (json_int_t)point->input->size.cells);
    Words templates = {};
    words_split(&templates, point->program->arguments, " \t");
    json_t *arguments = json_array();
    for (size_t at = 0; at < templates.count; at++) {
        char *word = fill_template(templates.items[at], values);
        json_array_append_new(arguments, record_string(word));
        free(word);
    }
    words_free(&templates);
    json_decref(values);
    return arguments;
}

// See watch_start.
static json_t *describe_outside(const Sweep *sweep, const Point *point) {
    const Program *program = point->program;
    bool is_ucns3d = program->kind == PROGRAM_UCNS3D;
    bool is_foam = program->kind == PROGRAM_SIMPLEFOAM;
    const char *own_folder = is_foam ? point->input->settings.path : "";
    const char *step_line = is_foam ? "^Time = " : program->step_line;
    char *inputs = is_ucns3d && !program->folder
                       ? inputs_folder(sweep, point)
                       : format_text("%s", program->folder ? program->folder : own_folder);
    json_t *outside = json_pack("{s:o, s:o, s:s, s:s, s:s, s:I}", "arguments",
                                fill_arguments(point), "inputs", record_string(inputs), "output",
                                is_ucns3d ? UCNS3D_PROGRESS_FILE : program->output, "step_line",
                                is_ucns3d ? UCNS3D_STEP_LINE : step_line, "step_seconds",
                                is_ucns3d ? "" : program->step_seconds, "warmup_steps",
                                (json_int_t)point->input->settings.time.warmup_steps);
    if (is_ucns3d)
        json_object_set_new(outside, "has_step_index", json_true());
    free(inputs);
    return outside;
}

// A launch that met the end of its job gets twice that job's time.
static double seconds_to_ask(const Point *point, const char *folder) {
    json_t *record = record_read(folder, &LAUNCH_RECORD, &(Error){});
    int legs = point->setup.first_leg_ranks > 0 ? 2 : 1;
    double seconds = fmax(legs * estimate_allowance(point->estimate, &point->setup),
                          2 * record_number(record, "job_seconds"));
    json_decref(record);
    return seconds;
}

static void add_launch(const Sweep *sweep, const Problem *problem, const Point *point, int repeat,
                       char *folder, Schedule *schedule) {
    if (point->program && !json_object_get(schedule->outsides, point->key.text))
        json_object_set_new(schedule->outsides, point->key.text, describe_outside(sweep, point));
    char *label = point_label(point);
    RESERVE(schedule->launches, schedule->capacity, schedule->count + 1);
    schedule->launches[schedule->count++] =
        (Launch){.machine = sweep->machine,
                 .setup = &point->setup,
                 .solver = &point->solver,
                 .solver_hash = point->solver_hash.text,
                 .case_path = point->input->settings.path,
                 .overrides = &point->input->overrides,
                 .first_leg_steps = restart_step(&point->input->settings),
                 .ceilings = sweep->ceilings && repeat == 0,
                 .outside = json_object_get(schedule->outsides, point->key.text),
                 .folder = folder,
                 .name = format_text("%s", point->launches.items[repeat]),
                 .label = format_text("%s | %s", problem->title, label),
                 .seconds = seconds_to_ask(point, folder)};
    free(label);
}

// Adds one repeat of every point: those that were tried before, or the others. Returns whether any
// point has that many repeats.
static bool add_round(const Sweep *sweep, int repeat, bool afresh, bool tried, Schedule *schedule) {
    const Plan *plan = sweep->plan;
    bool any = false;
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count; problem++)
        for (const Point *point = problem->points; point < problem->points + problem->point_count;
             point++) {
            if (point->obstacle || repeat >= point->setup.repeats)
                continue;
            any = true;
            char *folder = format_text("%s/%s", sweep->folder, point->launches.items[repeat]);
            Error cause = {};
            LaunchState state = afresh ? LAUNCH_OPEN : launch_state(folder, &cause);
            bool has_failed = cause.status != STATUS_PASSED && cause.status != STATUS_NOT_RUN;
            schedule->completed += tried && state == LAUNCH_COMPLETED;
            if (state != LAUNCH_COMPLETED && has_failed == tried)
                add_launch(sweep, problem, point, repeat, folder, schedule);
            else
                free(folder);
        }
    return any;
}

// Launches that have failed come last, so that one that hangs cannot starve the rest every time.
Schedule schedule_make(const Sweep *sweep, bool afresh) {
    Schedule schedule = {.outsides = json_object()};
    for (int tried = 0; tried < 2; tried++)
        for (int repeat = 0; add_round(sweep, repeat, afresh, tried, &schedule);)
            repeat++;
    return schedule;
}

void schedule_free(Schedule *schedule) {
    for (size_t at = 0; at < schedule->count; at++)
        launch_free(&schedule->launches[at]);
    free(schedule->launches);
    json_decref(schedule->outsides);
}

static bool write_ucns3d_inputs(const Sweep *sweep, const Point *point, const char *directory,
                                Error *error) {
    if (!create_owned_directory(sweep->folder, LAUNCHES_FOLDER, error) ||
        !create_scratch_directory(directory, error))
        return false;
    bool is_written = ucns3d_write_folder(&point->input->settings, directory, error);
    seal_scratch_directory(directory);
    return is_written;
}

bool schedule_write_inputs(const Sweep *sweep, const Schedule *schedule, Error *error) {
    const Plan *plan = sweep->plan;
    bool written = true;
    for (const Problem *problem = plan->problems; problem < plan->problems + plan->count; problem++)
        for (const Point *point = problem->points;
             written && point < problem->points + problem->point_count; point++) {
            json_t *outside = json_object_get(schedule->outsides, point->key.text);
            if (!outside || point->program->kind != PROGRAM_UCNS3D || point->program->folder)
                continue;
            const char *folder = record_text(outside, "inputs");
            written = file_exists(folder, UCNS3D_FILE) ||
                      write_ucns3d_inputs(sweep, point, folder, error);
        }
    return written;
}
