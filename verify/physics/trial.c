#include "verify/physics/trial.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/files/names.h"

enum { LONGEST_TEXT = 4096 };

typedef struct {
    char text[LONGEST_TEXT];
} Line;

// In a variadic function whose last named parameter is `format`.
#define FORMAT_LINE(line)                                                                          \
    Line line;                                                                                     \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf((line).text, LONGEST_TEXT, format, arguments);                                       \
    va_end(arguments)

Status graver_status(Status first, Status second) {
    return first == STATUS_PASSED || (second != STATUS_PASSED && second < first) ? second : first;
}

const char *status_verdict(Status status) {
    return status == STATUS_PASSED ? "passed" : status == STATUS_NOT_RUN ? "not run" : "failed";
}

static json_t *append(json_t *owner, const char *list, json_t *item) {
    json_array_append_new(json_object_get(owner, list), item);
    return item;
}

void trial_open(Trial *trial, const char *title, const char *method) {
    trial->status = STATUS_PASSED;
    trial->record = json_pack("{ss ss ss s[] s[] s[] s[]}", "name", trial->name, "title", title,
                              "method", method, "measurements", "notes", "figures", "runs");
}

json_t *trial_close(Trial *trial) {
    while (trial->runs) {
        Run *run = trial->runs;
        trial->runs = run->next;
        trial->status = graver_status(trial->status, run->error.status);
        case_free(&run->settings);
        json_decref(run->record);
        columns_free(&run->history);
        columns_free(&run->cells);
        free(run->folder);
        free(run);
    }
    json_object_set_new(trial->record, "verdict", json_string(status_verdict(trial->status)));
    return trial->record;
}

static bool gather_overrides(const Trial *trial, const Words *own, IniFile *overrides) {
    bool valid = ini_file_add_override(overrides, "checkpoint.final=no", trial->error);
    for (size_t at = 0; valid && at < own->count; at++)
        valid = ini_file_add_override(overrides, own->items[at], trial->error);
    const IniFile *users = trial->request->overrides;
    for (size_t at = 0; at < users->count; at++) {
        const IniEntry *entry = &users->entries[at];
        ini_file_add(overrides, entry, entry->section, entry->key, entry->value);
    }
    return valid;
}

static void read_results(Run *run) {
    Error cause = {};
    json_t *record = record_read(run->folder, &RUN_RECORD, &cause);
    if (record && columns_read(run->folder, HISTORY_FILE, &run->history, &cause) &&
        (!run->settings.output.cell_table ||
         columns_read(run->folder, CELLS_FILE, &run->cells, &cause))) {
        run->record = record;
        return;
    }
    error_set(&run->error, STATUS_RUN_FAILED, "%s; --force runs it again", cause.message);
    json_decref(record);
    columns_free(&run->history);
    columns_free(&run->cells);
}

static void carry_out(Trial *trial, Run *run, const IniFile *overrides, json_t *entry) {
    static const char *const KEPT[] = {
        "cells", "steps", "time", "cpu_seconds", "errors", "marching_cpu_seconds", "state_hash"};
    Order order = {.settings = &run->settings,
                   .overrides = overrides,
                   .check = trial->name,
                   .lengthy = trial->lengthy};
    trial->request->launch(trial->request->context, &order, &run->error);
    trial->interrupted = order.interrupted;
    run->folder = order.folder;
    if (run->error.status == STATUS_PASSED)
        read_results(run);
    json_object_set_new(entry, "folder", record_string(run->folder));
    json_object_set_new(entry, "reused", json_boolean(order.reused));
    for (size_t at = 0; run->record && at < COUNT_OF(KEPT); at++)
        json_object_set(entry, KEPT[at], json_object_get(run->record, KEPT[at]));
    if (!trial->provenance)
        trial->provenance = json_incref(json_object_get(run->record, "provenance"));
}

static const Run *run_case(Trial *trial, const char *mesh_file, const char *case_name,
                           const char *settings) {
    Run *run = NEW(Run, 1);
    run->next = trial->runs;
    trial->runs = run;
    Words own = {};
    words_split(&own, settings, ";");
    for (size_t at = 0; at < own.count; at++) {
        char *bare = ini_bare_text(own.items[at], strlen(own.items[at]));
        free(own.items[at]);
        own.items[at] = bare;
    }
    if (mesh_file)
        words_take(&own, format_text("mesh.file=%s", mesh_file));
    json_t *entry =
        append(trial->record, "runs",
               json_pack("{ss ss s[]}", "check", trial->name, "case", case_name, "settings"));
    for (size_t at = 0; at < own.count; at++)
        append(entry, "settings", record_string(own.items[at]));

    char *path = format_text("%s/%s.ini", trial->request->cases, case_name);
    IniFile overrides = {};
    bool valid = gather_overrides(trial, &own, &overrides) &&
                 case_read_with(path, &overrides, &run->settings, trial->error);
    if (valid && !trial->planning && !trial->interrupted)
        carry_out(trial, run, &overrides, entry);
    else
        error_set(&run->error, STATUS_NOT_RUN, "%s",
                  valid ? "the command was stopped before it" : trial->error->message);
    if (!run->record)
        json_object_set_new(entry, "cause", record_string(run->error.message));
    ini_file_free(&overrides);
    words_free(&own);
    free(path);
    return run;
}

const Run *trial_run(Trial *trial, const char *case_name, const char *format, ...) {
    FORMAT_LINE(settings);
    return run_case(trial, nullptr, case_name, settings.text);
}

const Run *trial_run_on(Trial *trial, const char *mesh_file, const char *case_name,
                        const char *format, ...) {
    FORMAT_LINE(settings);
    return run_case(trial, mesh_file, case_name, settings.text);
}

double run_result(const Run *run, const char *name) {
    const json_t *value = json_object_get(run->record, name);
    return value ? json_number_value(value) : (double)NAN;
}

// A value that is not a number holds nothing.
static bool holds(Measurement measurement) {
    switch (measurement.test) {
    case TEST_WITHIN:
        return fabs(measurement.value - measurement.reference) <= measurement.tolerance;
    case TEST_AT_LEAST:
        return measurement.value >= measurement.tolerance;
    case TEST_BELOW:
        return measurement.value < measurement.tolerance;
    case TEST_GOAL:
        return measurement.value > measurement.reference;
    case TEST_NONE:
        break;
    }
    return true;
}

void trial_measure(Trial *trial, Measurement measurement, const char *format, ...) {
    static const char *const TESTS[] = {[TEST_NONE] = "none",
                                        [TEST_WITHIN] = "within",
                                        [TEST_AT_LEAST] = "at least",
                                        [TEST_BELOW] = "below",
                                        [TEST_GOAL] = "goal"};
    FORMAT_LINE(name);
    Status status = STATUS_PASSED;
    for (size_t at = 0; at < COUNT_OF(measurement.runs) && measurement.runs[at]; at++)
        status = graver_status(status, measurement.runs[at]->error.status);
    bool judged = measurement.test != TEST_NONE && measurement.test != TEST_GOAL;
    if (status != STATUS_PASSED)
        measurement.value = NAN;
    else if (judged && !holds(measurement))
        status = STATUS_CHECK_FAILED;
    trial->status = graver_status(trial->status, status);
    const char *verdict = judged || status != STATUS_PASSED ? status_verdict(status)
                          : measurement.test == TEST_NONE   ? "shown"
                          : holds(measurement)              ? "goal met"
                                                            : "goal missed";
    json_t *details = json_object();
    for (size_t at = 0; at < COUNT_OF(measurement.details) && measurement.details[at].name; at++)
        json_object_set_new(details, measurement.details[at].name,
                            json_real(measurement.details[at].value));
    append(trial->record, "measurements",
           json_pack("{ss so? so? ss so? si so ss}", "name", name.text, "value",
                     json_real(measurement.value), "reference", json_real(measurement.reference),
                     "test", TESTS[measurement.test], "tolerance",
                     judged ? json_real(measurement.tolerance) : nullptr, "digits",
                     measurement.digits ? measurement.digits : 3, "details", details, "verdict",
                     verdict));
}

void trial_note(Trial *trial, const char *format, ...) {
    FORMAT_LINE(note);
    append(trial->record, "notes", record_string(note.text));
}

json_t *trial_figure(Trial *trial, FigureFrame frame, const char *format, ...) {
    FORMAT_LINE(title);
    return append(trial->record, "figures",
                  json_pack("{ss ss s{ss sb} s{ss sb} s[]}", "title", title.text, "caption",
                            frame.caption, "x", "label", frame.x, "log", frame.log_x, "y", "label",
                            frame.y, "log", frame.log_y, "series"));
}

json_t *figure_series(json_t *figure, int colour, const char *stroke, const char *format, ...) {
    FORMAT_LINE(name);
    return append(figure, "series",
                  json_pack("{ss si ss s[] s[]}", "name", name.text, "colour", colour, "stroke",
                            stroke, "x", "y"));
}

void series_add_point(json_t *series, double x, double y) {
    if (!isfinite(x) || !isfinite(y))
        return;
    append(series, "x", json_real(x));
    append(series, "y", json_real(y));
}

void series_add_column(json_t *series, const Columns *columns, size_t column) {
    for (size_t row = 0; row < columns->rows; row++)
        series_add_point(series, columns_at(columns, row, 0), columns_at(columns, row, column));
}
