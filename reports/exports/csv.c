#include <math.h>
#include <stdlib.h>

#include "reports/exports/exports.h"
#include "reports/page/escape.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/system/files.h"

const char *const SIZE_KEYS[SIZE_KEY_COUNT] = {
    "order", "cells", "faces", "unknowns", "quadrature_points", "steps"};

static void add_text(FILE *stream, const char *text) {
    fputc(',', stream);
    write_csv_text(stream, text);
}

#define POINT_HEADINGS "problem,variant,device,build,ranks,threads,oversubscribed"

static void start_row(FILE *stream, const Row *row) {
    const PointResult *point = row->point;
    write_csv_text(stream, row->problem->title);
    add_text(stream, point->variant);
    add_text(stream, point->device);
    add_text(stream, point->build);
    fprintf(stream, ",%d,%d,%s", point->ranks, point->threads,
            point->oversubscribed ? "yes" : "no");
}

static void write_result_headings(FILE *stream, const Results *results) {
    fputs(POINT_HEADINGS ",launches,verdict,reason,state_hash,cells,order,steps", stream);
    for (int at = 0; at < METRIC_SPREAD; at++)
        fprintf(stream, ",%s", METRIC_KEYS[at]);
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
        char *heading = format_text("%s_share", results->kernels.items[kernel]);
        add_text(stream, heading);
        free(heading);
    }
    fputs(",nodes,weak_series,placement_flags", stream);
    for (int at = METRIC_SPREAD; at < METRIC_COUNT; at++)
        fprintf(stream, ",%s", METRIC_KEYS[at]);
    fputc('\n', stream);
}

static void write_result(FILE *stream, const Results *results, const Row *row) {
    const PointResult *point = row->point;
    const json_t *run = point->launches[0].run;
    start_row(stream, row);
    fprintf(stream, ",%zu,%s", point->launch_count, verdict_name(point->verdict));
    add_text(stream, point->reason ? point->reason : "");
    add_text(stream, record_text(run, "state_hash"));
    add_csv_number(stream, row->cells);
    add_csv_number(stream, number_or_nan(run, "order"));
    add_csv_number(stream, number_or_nan(run, "steps"));
    for (int at = 0; at < METRIC_SPREAD; at++)
        add_csv_number(stream, row->metric[at]);
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++)
        add_csv_number(stream, row->kernels[kernel].share);
    add_csv_number(stream, point->nodes);
    add_text(stream, row->problem->series);
    char *flags = words_join(&row->flags, "; ");
    add_text(stream, flags);
    free(flags);
    for (int at = METRIC_SPREAD; at < METRIC_COUNT; at++)
        add_csv_number(stream, row->metric[at]);
    fputc('\n', stream);
}

static void start_kernel_row(FILE *stream, const Row *row, const char *kernel) {
    start_row(stream, row);
    fprintf(stream, ",%d,%s", row->point->nodes, verdict_name(row->point->verdict));
    add_text(stream, kernel);
}

static void write_kernels(FILE *stream, const Results *results, const Row *row) {
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
        const KernelCost *cost = &row->kernels[kernel];
        if (!isfinite(cost->seconds))
            continue;
        start_kernel_row(stream, row, results->kernels.items[kernel]);
        const double values[] = {cost->seconds, cost->share, cost->flops, cost->bytes,
                                 cost->of_roof};
        for (size_t at = 0; at < COUNT_OF(values); at++)
            add_csv_number(stream, values[at]);
        fputc('\n', stream);
    }
}

static void write_counters(FILE *stream, const Results *results, const Row *row) {
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
        const char *event = nullptr;
        json_t *counter = nullptr;
        json_object_foreach((json_t *)row->kernels[kernel].counters, event, counter) {
            start_kernel_row(stream, row, results->kernels.items[kernel]);
            add_text(stream, event);
            add_csv_number(stream, number_or_nan(counter, "per_step"));
            add_text(stream, record_text(counter, "unavailable"));
            fputc('\n', stream);
        }
    }
}

// Empty if the problem has no tolerance.
static const char *describe_convergence(const ProblemResult *problem) {
    if (!problem->reference)
        return problem->points->launches->is_unconverged ? "no" : "";
    const json_t *converged = json_object_get(problem->reference->run, "converged");
    return !converged ? "" : json_is_true(converged) ? "yes" : "no";
}

static bool write_problems(const Results *results, Error *error) {
    NewFile file;
    if (!new_file_start(results->folder, "problems.csv", &file, error))
        return false;
    fputs("problem", file.stream);
    for (int at = 0; at < SIZE_KEY_COUNT; at++)
        fprintf(file.stream, ",%s", SIZE_KEYS[at]);
    fputs(",converged\n", file.stream);
    for (size_t index = 0; index < results->problem_count; index++) {
        const ProblemResult *problem = &results->problems[index];
        write_csv_text(file.stream, problem->title);
        for (int at = 0; at < SIZE_KEY_COUNT; at++)
            add_csv_number(file.stream,
                           number_or_nan(problem->reference ? problem->reference->run : nullptr,
                                         SIZE_KEYS[at]));
        fprintf(file.stream, ",%s\n", describe_convergence(problem));
    }
    return new_file_finish(&file, error);
}

bool csv_write(const Analysis *analysis, Error *error) {
    static const struct {
        const char *name, *headings;
        void (*write)(FILE *, const Results *, const Row *);
    } FILES[] = {{"results.csv", nullptr, write_result},
                 {"kernels.csv", "seconds_per_step,share,flops_per_step,bytes_per_step,of_roof",
                  write_kernels},
                 {"counters.csv", "event,per_step,unavailable", write_counters}};
    const Results *results = analysis->results;
    for (size_t at = 0; at < COUNT_OF(FILES); at++) {
        NewFile file;
        if (!new_file_start(results->folder, FILES[at].name, &file, error))
            return false;
        if (FILES[at].headings)
            fprintf(file.stream, POINT_HEADINGS ",nodes,verdict,kernel,%s\n", FILES[at].headings);
        else
            write_result_headings(file.stream, results);
        for (size_t group = 0; group < analysis->count; group++)
            for (size_t row = 0; row < analysis->groups[group].count; row++)
                FILES[at].write(file.stream, results, &analysis->groups[group].rows[row]);
        if (!new_file_finish(&file, error))
            return false;
    }
    return write_problems(results, error);
}
