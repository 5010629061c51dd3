#include "reports/physics/physics_page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/row.h"
#include "reports/page/page.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/physics/physics.h"

#define FOR_EACH_ITEM(item, owner, list)                                                           \
    for (size_t item##_at = 0;                                                                     \
         ((item) = json_array_get(json_object_get(owner, list), item##_at)) != nullptr;            \
         item##_at++)

static bool says(const json_t *object, const char *name, const char *text) {
    return strcmp(record_text(object, name), text) == 0;
}

static Words texts_of(const json_t *owner, const char *list) {
    Words texts = {};
    const json_t *text = nullptr;
    FOR_EACH_ITEM(text, owner, list) {
        words_add(&texts, json_is_string(text) ? json_string_value(text) : "");
    }
    return texts;
}

static char *joined(const json_t *owner, const char *list, const char *separator) {
    Words texts = texts_of(owner, list);
    char *text = words_join(&texts, separator);
    words_free(&texts);
    return text;
}

static char *number_text(double value, int digits) {
    if (!isfinite(value))
        return format_text("-");
    if (value != 0 && fabs(value) < 1e-3)
        return format_text("%.*e", digits - 1, value);
    return format_text(value == rint(value) ? "%.*g" : "%#.*g", digits, value);
}

static char *limit_text(const json_t *measurement) {
    double tolerance = number_or_nan(measurement, "tolerance");
    if (says(measurement, "test", "goal"))
        return format_text("above it");
    if (!isfinite(tolerance))
        return format_text("-");
    return format_text("%s %.3g", record_text(measurement, "test"), tolerance);
}

static Table measurement_table(const json_t *check) {
    static const char *const HEADINGS[] = {"measurement", "value", "reference", "must be"};
    Table table = {.labels = 1, .notes = texts_of(check, "notes")};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    const json_t *row = nullptr;
    FOR_EACH_ITEM(row, check, "measurements") {
        json_t *details = json_object_get(row, "details");
        for (void *at = json_object_iter(details); at; at = json_object_iter_next(details, at))
            words_add_once(&table.headings, json_object_iter_key(at));
    }
    FOR_EACH_ITEM(row, check, "measurements") {
        int digits = (int)fmin(fmax(record_number(row, "digits"), 1), 17);
        words_add(&table.cells, record_text(row, "name"));
        words_take(&table.cells, number_text(number_or_nan(row, "value"), digits));
        words_take(&table.cells, number_text(number_or_nan(row, "reference"), digits));
        words_take(&table.cells, limit_text(row));
        const json_t *details = json_object_get(row, "details");
        for (size_t at = COUNT_OF(HEADINGS); at < table.headings.count; at++)
            words_take(&table.cells,
                       number_text(number_or_nan(details, table.headings.items[at]), 3));
        words_add(&table.cells, record_text(row, "verdict"));
    }
    words_add(&table.headings, RESULT_HEADING);
    table_drop_empty_columns(&table);
    const json_t *run = nullptr;
    FOR_EACH_ITEM(run, check, "runs") {
        if (!json_object_get(run, "cause") || !json_object_get(run, "folder"))
            continue;
        char *settings = joined(run, "settings", ", ");
        words_take(&table.notes, format_text("%s with %s: %s.", record_text(run, "case"), settings,
                                             record_text(run, "cause")));
        free(settings);
    }
    return table;
}

static char *check_heading(const json_t *check) {
    return format_text("%s (%s): %s", record_text(check, "title"), record_text(check, "name"),
                       record_text(check, "verdict"));
}

void physics_print_check(const json_t *check) {
    char *heading = check_heading(check);
    printf("\n%s\n", heading);
    free(heading);
    Table table = measurement_table(check);
    table_print(&table);
    table_free(&table);
}

static Table run_table(const json_t *check) {
    static const char *const HEADINGS[] = {"case",  "settings",   "folder", "cells",  "steps",
                                           "CPU s", "L1 density", "L2",     "largest"};
    static const char *const NORMS[] = {"l1", "l2", "linf"};
    Table table = {.labels = 3};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    const json_t *run = nullptr;
    FOR_EACH_ITEM(run, check, "runs") {
        const char *folder = strrchr(record_text(run, "folder"), '/');
        words_add(&table.cells, record_text(run, "case"));
        words_take(&table.cells, joined(run, "settings", ", "));
        words_add(&table.cells, folder ? folder + 1 : "-");
        table_add_number(&table, "%.0f", number_or_nan(run, "cells"));
        table_add_number(&table, "%.0f", number_or_nan(run, "steps"));
        table_add_number(&table, "%.2f", number_or_nan(run, "cpu_seconds"));
        const json_t *norms = json_object_get(json_object_get(run, "errors"), "density");
        for (size_t at = 0; at < COUNT_OF(NORMS); at++)
            table_add_number(&table, "%.2e", number_or_nan(norms, NORMS[at]));
    }
    table_drop_empty_columns(&table);
    return table;
}

static Axis axis_of(const json_t *figure, const char *name) {
    const json_t *axis = json_object_get(figure, name);
    return (Axis){record_text(axis, "label"), .log = json_is_true(json_object_get(axis, "log"))};
}

static Chart chart_of(const json_t *figure) {
    static const char *const STROKES[] = {[STROKE_MARKED] = "marked",
                                          [STROKE_PLAIN] = "plain",
                                          [STROKE_DASHED] = "dashed",
                                          [STROKE_POINTS] = "points"};
    Chart chart = {.title = record_text(figure, "title"),
                   .caption = record_text(figure, "caption"),
                   .x = axis_of(figure, "x"),
                   .y = axis_of(figure, "y")};
    const json_t *series = nullptr;
    FOR_EACH_ITEM(series, figure, "series") {
        Stroke stroke = STROKE_POINTS;
        while (stroke > 0 && !says(series, "stroke", STROKES[stroke]))
            stroke--;
        chart_begin_series(&chart, record_text(series, "name"),
                           (int)fmin(fmax(record_number(series, "colour"), 0), 99), stroke);
        const json_t *x = json_object_get(series, "x");
        const json_t *y = json_object_get(series, "y");
        for (size_t at = 0; at < json_array_size(x); at++)
            chart_add(&chart, (Sample){.x = json_number_value(json_array_get(x, at)),
                                       .y = json_number_value(json_array_get(y, at))});
    }
    return chart;
}

static Tone tone_of(const json_t *judged) {
    return says(judged, "verdict", "passed")   ? TONE_PASS
           : says(judged, "verdict", "failed") ? TONE_FAIL
                                               : TONE_INCOMPLETE;
}

static void write_check(Page *page, const json_t *check) {
    const char *name = record_text(check, "name");
    char *heading = check_heading(check);
    page_section(page, name, tone_of(check) == TONE_PASS ? TONE_PLAIN : tone_of(check), heading);
    free(heading);
    page_paragraph(page, record_text(check, "method"));
    Table table = measurement_table(check);
    page_table(page, &table);
    const json_t *figure = nullptr;
    FOR_EACH_ITEM(figure, check, "figures") {
        // The record may have been edited, and this name goes into a script.
        int safe = (int)strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
        char *file = format_text("%.*s-%zu", safe, name, figure_at + 1);
        Chart chart = chart_of(figure);
        page_chart(page, file, &chart);
        free(file);
    }
    page_fold(page, "Runs");
    table = run_table(check);
    page_table(page, &table);
}

static size_t count_with(const json_t *owner, const char *list, const char *verdict) {
    size_t count = 0;
    const json_t *item = nullptr;
    FOR_EACH_ITEM(item, owner, list) {
        count += says(item, "verdict", verdict);
    }
    return count;
}

static char *tally_text(const json_t *owner, const char *list) {
    return format_text("%zu passed, %zu failed, %zu not run", count_with(owner, list, "passed"),
                       count_with(owner, list, "failed"), count_with(owner, list, "not run"));
}

// What a reader must know before trusting the verdict.
static Words caveats(const json_t *record) {
    Words lines = {};
    char *left_out = joined(record, "left_out", ", ");
    char *overrides = joined(record, "overrides", ", ");
    if (json_is_true(json_object_get(record, "quick")))
        words_add(&lines, "This is the quick subset.");
    if (left_out[0])
        words_take(&lines, format_text("Not asked for: %s.", left_out));
    if (overrides[0])
        words_take(&lines, format_text("Every run was changed by --set: %s.", overrides));
    if (says(record, "device", "emulated"))
        words_add(&lines, "The device was emulated, so the times say nothing about a GPU.");
    free(overrides);
    free(left_out);
    return lines;
}

static void write_provenance(Page *page, const json_t *record) {
    page_section(page, nullptr, TONE_PLAIN, "Build and machine");
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach(json_object_get(record, "provenance"), name, value) {
        if (json_is_string(value))
            page_fact(page, name, json_string_value(value));
    }
}

static void write_page(const char *folder, const char *templates, const json_t *record,
                       const char *verdict, const Words *remarks, Error *error) {
    char *subtitle = format_text("%s on %s, ranks x threads = %.0f x %.0f",
                                 record_text(record, "variant"), record_text(record, "device"),
                                 record_number(record, "ranks"), record_number(record, "threads"));
    Page page;
    page_open(&page, (PageFrame){folder, PHYSICS_PAGE, "physics-figures", templates,
                                 "Lockstep verification", "Physics", subtitle});
    page_section(&page, nullptr, tone_of(record), verdict);
    const json_t *check = nullptr;
    FOR_EACH_ITEM(check, record, "checks") {
        char *tally = tally_text(check, "measurements");
        page_pointer(&page, record_text(check, "name"), record_text(check, "title"), tally);
        free(tally);
    }
    for (size_t at = 0; at < remarks->count; at++)
        page_note(&page, remarks->items[at]);
    FOR_EACH_ITEM(check, record, "checks") {
        write_check(&page, check);
    }
    write_provenance(&page, record);
    if (page_finish(&page, error))
        printf("Report: %s/" PHYSICS_PAGE "\n", folder);
    free(subtitle);
}

Status physics_report(const char *folder, const char *templates, bool with_checks, Error *error) {
    json_t *record = record_read_verdict(folder, &PHYSICS_RECORD, error);
    if (!record)
        return error->status;
    const json_t *check = nullptr;
    FOR_EACH_ITEM(check, record, "checks") {
        if (with_checks)
            physics_print_check(check);
    }
    char *tally = tally_text(record, "checks");
    char *verdict = format_text("Checks: %s", tally);
    printf("\n%s.\n", verdict);
    Words remarks = caveats(record);
    for (size_t at = 0; at < remarks.count; at++)
        puts(remarks.items[at]);
    write_page(folder, templates, record, verdict, &remarks, error);
    Status status = (Status)fmin(fmax(record_number(record, "exit_code"), 0), STATUS_NOT_RUN);
    words_free(&remarks);
    free(verdict);
    free(tally);
    json_decref(record);
    return status != STATUS_PASSED ? status : error->status;
}
