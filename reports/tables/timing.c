// The tables that are always shown: the problems, and their timings.
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/names.h"
#include "reports/exports/exports.h"
#include "reports/tables/frame.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"

const char TIMING_LEGEND[] =
    "time/step: median over launches. spread: slowest less fastest launch, over the median.\n"
    "us/cell: microseconds per cell, step and core. speed-up: over " BASELINE_VARIANT
    " on as many cores or,\nfor a GPU without such a run, on as many nodes. "
    "efficiency: against the variant's smallest run.";

// "halo_wait" becomes "wait" and "reconstruction" "recon", so that a row fits a terminal.
static char *kernel_heading(const char *kernel) {
    const char *underscore = strrchr(kernel, '_');
    const char *word = underscore ? underscore + 1 : kernel;
    return format_text("%.*s", strlen(word) > 6 ? 5 : 6, word);
}

static void add_row(Table *table, const Group *group, const Row *row, size_t kernels) {
    frame_start_row(table, group, row);
    words_take(&table->cells, format_seconds(row->metric[METRIC_SECONDS]));
    table_add_number(table, "%.0f%%", 100 * row->metric[METRIC_SPREAD]);
    table_add_number(table, "%.1f", 1e6 * row->metric[METRIC_CELL_STEP_CORE]);
    table_add_number(table, "%.2fx", row->metric[METRIC_SPEED_UP]);
    if (group->scales)
        table_add_number(table, "%.0f%%", 100 * row->metric[METRIC_EFFICIENCY]);
    for (size_t kernel = 0; kernel < kernels; kernel++)
        table_add_number(table, "%.0f%%", 100 * row->kernels[kernel].share);
    frame_end_row(table, row);
}

// `remarks` maps a remark to the indices of the rows that it is about. Takes `remark`.
static void add_remark(json_t *remarks, char *remark, size_t row) {
    if (!json_object_get(remarks, remark))
        json_object_set_new_nocheck(remarks, remark, json_array());
    json_array_append_new(json_object_get(remarks, remark), json_integer((json_int_t)row));
    free(remark);
}

// One note for each remark, naming the row if the remark is its alone.
static void note_remarks(Table *table, const Group *group) {
    json_t *remarks = json_object();
    for (size_t at = 0; at < group->count; at++) {
        const Row *row = &group->rows[at];
        if (row->point->reason)
            add_remark(remarks,
                       format_text("%s: %s", verdict_name(row->point->verdict), row->point->reason),
                       at);
        if (row->point->note[0])
            add_remark(remarks, format_text("note: %s", row->point->note), at);
        if (row->metric[METRIC_INSTRUMENTATION] > 0.01)
            add_remark(remarks,
                       format_text("instruments took over 1%% of the step; counters need a free "
                                   "core for each thread, and a longer step"),
                       at);
        if (row->flags.count > 0)
            add_remark(remarks,
                       format_text("! placement: %s%s", row->flags.items[0],
                                   row->flags.count > 1 ? ", and more" : ""),
                       at);
    }
    const char *remark = nullptr;
    json_t *rows = nullptr;
    json_object_foreach(remarks, remark, rows) {
        const Row *first = &group->rows[json_integer_value(json_array_get(rows, 0))];
        char *subject = json_array_size(rows) == 1 ? point_describe(first->point)
                                                   : format_text("%zu rows", json_array_size(rows));
        words_take(&table->notes, format_text("%s: %s", subject, remark));
        free(subject);
    }
    json_decref(remarks);
}

Table timing_table(const Group *group, const Words *kernels) {
    static const char *const HEADINGS[] = {"time/step", "spread", "us/cell", "speed-up",
                                           "efficiency"};
    Table table = frame_open(group);
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS) - !group->scales);
    for (size_t kernel = 0; kernel < kernels->count; kernel++)
        words_take(&table.headings, kernel_heading(kernels->items[kernel]));
    for (const Row *row = group->rows; row < group->rows + group->count; row++) {
        add_row(&table, group, row, kernels->count);
        if (row->point->oversubscribed)
            words_add_once(&table.notes, "* oversubscribed: more ranks and threads than cores.");
        if (point_is_on(row->point, "emulated"))
            words_add_once(&table.notes, "emulated: the GPU code ran on the host. Its bits count; "
                                         "its time says nothing about a GPU.");
        if (row->point->outside)
            words_add_once(&table.notes, "outside: another program. Its bits are not compared, and "
                                         "its step may do other work.");
    }
    note_remarks(&table, group);
    frame_close(&table);
    return table;
}

Table problem_table(const Results *results, size_t most) {
    static const char *const HEADINGS[] = {
        "problem", "order", "cells", "faces", "unknowns", "quadrature points", "steps"};
    Table table = {.labels = 1};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (size_t index = 0; index < results->problem_count && index < most; index++) {
        const ProblemResult *problem = &results->problems[index];
        const json_t *run = problem->reference ? problem->reference->run : nullptr;
        words_add(&table.cells, problem->title);
        for (size_t at = 0; at < SIZE_KEY_COUNT; at++)
            words_take(&table.cells, format_count(number_or_nan(run, SIZE_KEYS[at])));
    }
    table_drop_empty_columns(&table);
    if (results->problem_count > most)
        words_take(&table.notes, format_text("These are the first %zu; problems.csv has all %zu.",
                                             most, results->problem_count));
    return table;
}
