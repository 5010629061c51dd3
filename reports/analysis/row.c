#include "reports/analysis/row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

const char *const METRIC_KEYS[METRIC_COUNT] = {
    [METRIC_SECONDS] = "seconds_per_step",
    [METRIC_FASTEST] = "fastest",
    [METRIC_SLOWEST] = "slowest",
    [METRIC_CELL_STEP_CORE] = "seconds_per_cell_step_core",
    [METRIC_SPEED_UP] = "speed_up",
    [METRIC_SPREAD] = "spread",
    [METRIC_LAYOUT_GAIN] = "layout_gain",
    [METRIC_SIMD_GAIN] = "simd_gain",
    [METRIC_GPU_GAIN] = "gpu_gain",
    [METRIC_OUTSIDE_GAIN] = "speed_up_over_outside",
    [METRIC_EFFICIENCY] = "efficiency",
    [METRIC_LOST_TO_KERNELS] = "lost_to_kernels",
    [METRIC_LOST_TO_IMBALANCE] = "lost_to_imbalance",
    [METRIC_LOST_TO_WAIT] = "lost_to_halo_wait",
    [METRIC_WORK] = "work_seconds",
    [METRIC_IMBALANCE] = "imbalance_seconds",
    [METRIC_WAIT] = "wait_seconds",
    [METRIC_HALO_BYTES] = "halo_bytes_per_step",
    [METRIC_HALO_MESSAGES] = "halo_messages_per_step",
    [METRIC_BYTES_PER_CELL] = "bytes_per_cell",
    [METRIC_OPERATOR_BYTES_PER_CELL] = "operator_bytes_per_cell",
    [METRIC_BYTES_PER_RANK] = "bytes_per_rank",
    [METRIC_SETUP] = "setup_seconds",
    [METRIC_BANDWIDTH] = "bandwidth",
    [METRIC_PEAK_FLOPS] = "peak_flops",
    [METRIC_INSTRUMENTATION] = "instrumentation_share",
};

double number_or_nan(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double row_number(const Row *row, const char *object, const char *key) {
    double sum = 0;
    for (int at = 0; at < 2; at++)
        sum +=
            number_or_nan(object ? json_object_get(row->middle[at], object) : row->middle[at], key);
    return sum / 2;
}

static double step_seconds(const json_t *run) {
    return record_number(run, "seconds_per_step");
}

static int compare_runs(const void *a, const void *b) {
    double left = step_seconds(*(const json_t *const *)a);
    double right = step_seconds(*(const json_t *const *)b);
    return (left > right) - (left < right);
}

static void measure_step(Row *row) {
    size_t count = row->point->launch_count;
    const json_t **runs = NEW(const json_t *, count);
    for (size_t at = 0; at < count; at++)
        runs[at] = row->point->launches[at].run;
    qsort(runs, count, sizeof *runs, compare_runs); // NOLINT(bugprone-sizeof-expression)
    double *metric = row->metric;
    if (step_seconds(runs[0]) > 0) {
        row->middle[0] = runs[(count - 1) / 2];
        row->middle[1] = runs[count / 2];
        metric[METRIC_SECONDS] = row_number(row, nullptr, "seconds_per_step");
        metric[METRIC_FASTEST] = step_seconds(runs[0]);
        metric[METRIC_SLOWEST] = step_seconds(runs[count - 1]);
    }
    if (count > 1)
        metric[METRIC_SPREAD] =
            (metric[METRIC_SLOWEST] - metric[METRIC_FASTEST]) / metric[METRIC_SECONDS];
    free(runs);
}

// Work is the time in every kernel but the wait. The step is the mean rank's work, plus what the
// busiest rank does beyond that, plus what even the busiest rank waits.
static void add_half_of_split(const json_t *run, Row *row) {
    json_t *kernels = json_object_get(run, "kernels");
    size_t ranks = json_array_size(
        json_object_get(json_object_iter_value(json_object_iter(kernels)), "per_rank"));
    double *work = NEW(double, ranks);
    const char *name = nullptr;
    json_t *kernel = nullptr;
    json_object_foreach(kernels, name, kernel) {
        const json_t *per_rank = json_object_get(kernel, "per_rank");
        if (strcmp(name, "halo_wait") != 0)
            for (size_t rank = 0; rank < ranks; rank++)
                work[rank] += json_number_value(json_array_get(per_rank, rank));
    }
    double mean = ranks > 0 ? 0 : NAN;
    double most = mean;
    for (size_t rank = 0; rank < ranks; rank++) {
        mean += work[rank] / (double)ranks;
        most = fmax(most, work[rank]);
    }
    free(work);
    row->metric[METRIC_WORK] += mean / 2;
    row->metric[METRIC_IMBALANCE] += (most - mean) / 2;
    row->metric[METRIC_WAIT] += (step_seconds(run) - most) / 2;
}

static double sum_over_ranks(const json_t *list) {
    double sum = json_is_array(list) ? 0 : NAN;
    for (size_t rank = 0; rank < json_array_size(list); rank++)
        sum += json_number_value(json_array_get(list, rank));
    return sum;
}

static const json_t *kernel_of(const json_t *run, const char *name) {
    return json_object_get(json_object_get(run, "kernels"), name);
}

// Ceilings, counters and flags may be in any launch: some are measured in the first alone.
static void gather_from_launches(const Results *results, Row *row) {
    for (size_t at = 0; at < row->point->launch_count; at++) {
        const json_t *run = row->point->launches[at].run;
        const json_t *ceilings = json_object_get(run, "ceilings");
        if (record_number(ceilings, "bandwidth") > 0 && record_number(ceilings, "peak_flops") > 0 &&
            !point_is_on(row->point, "emulated")) {
            double *metric = row->metric;
            metric[METRIC_BANDWIDTH] =
                fmax(metric[METRIC_BANDWIDTH], record_number(ceilings, "bandwidth"));
            metric[METRIC_PEAK_FLOPS] =
                fmax(metric[METRIC_PEAK_FLOPS], record_number(ceilings, "peak_flops"));
        }
        const json_t *flags = json_object_get(run, "placement_flags");
        for (size_t flag = 0; flag < json_array_size(flags); flag++)
            if (json_is_string(json_array_get(flags, flag)))
                words_add_once(&row->flags, json_string_value(json_array_get(flags, flag)));
        for (size_t kernel = 0; kernel < results->kernels.count; kernel++)
            if (!row->kernels[kernel].counters || run == row->middle[0])
                row->kernels[kernel].counters =
                    json_object_get(kernel_of(run, results->kernels.items[kernel]), "counters");
    }
}

static void measure_kernels(const Results *results, Row *row) {
    double total = 0;
    for (size_t at = 0; at < results->kernels.count; at++) {
        const json_t *first = kernel_of(row->middle[0], results->kernels.items[at]);
        const json_t *second = kernel_of(row->middle[1], results->kernels.items[at]);
        KernelCost *cost = &row->kernels[at];
        cost->seconds = first ? (step_seconds(first) + step_seconds(second)) / 2 : NAN;
        cost->flops = number_or_nan(first, "flops_per_step");
        cost->bytes = number_or_nan(first, "bytes_per_step");
        double least = fmax(cost->flops / row->metric[METRIC_PEAK_FLOPS],
                            cost->bytes / row->metric[METRIC_BANDWIDTH]);
        cost->of_roof = least > 0 ? least / cost->seconds : NAN;
        total += first ? cost->seconds : 0;
    }
    for (size_t at = 0; at < results->kernels.count; at++)
        row->kernels[at].share = row->kernels[at].seconds / total;
}

static void measure_costs(const Results *results, Row *row) {
    const PointResult *point = row->point;
    double *metric = row->metric;
    double cores = row_cores(row);
    if (point->oversubscribed)
        cores = fmin(cores, point->nodes * record_number(results->study, "cores"));
    if (point_is_on(point, "cpu"))
        metric[METRIC_CELL_STEP_CORE] = metric[METRIC_SECONDS] * cores / row->cells;
    double bytes = row_number(row, nullptr, "peak_rss_bytes");
    metric[METRIC_BYTES_PER_CELL] = bytes / row->cells;
    metric[METRIC_BYTES_PER_RANK] = bytes / point->ranks;
    metric[METRIC_OPERATOR_BYTES_PER_CELL] =
        row_number(row, nullptr, "operator_bytes") / row->cells;
    metric[METRIC_SETUP] = row_number(row, nullptr, "setup_seconds");
    const json_t *halo = json_object_get(row->middle[0], "halo");
    metric[METRIC_HALO_BYTES] = sum_over_ranks(json_object_get(halo, "bytes_per_step"));
    metric[METRIC_HALO_MESSAGES] = sum_over_ranks(json_object_get(halo, "messages_per_step"));
    metric[METRIC_INSTRUMENTATION] = row_number(row, "instrumentation", "calls_per_step") *
                                     row_number(row, "instrumentation", "seconds_per_call") /
                                     metric[METRIC_SECONDS];
    metric[METRIC_WORK] = metric[METRIC_IMBALANCE] = metric[METRIC_WAIT] = 0;
    add_half_of_split(row->middle[0], row);
    add_half_of_split(row->middle[1], row);
}

Row row_measure(const Results *results, const ProblemResult *problem, const PointResult *point) {
    Row row = {.problem = problem,
               .point = point,
               .cells = number_or_nan(point->launches[0].run, "cells"),
               .kernels = NEW(KernelCost, results->kernels.count)};
    for (int at = 0; at < METRIC_COUNT; at++)
        row.metric[at] = NAN;
    measure_step(&row);
    gather_from_launches(results, &row);
    measure_kernels(results, &row);
    measure_costs(results, &row);
    return row;
}

void row_free(Row *row) {
    free(row->kernels);
    words_free(&row->flags);
}

bool row_is_ranked(const Row *row) {
    return row->middle[0] && row->point->verdict != VERDICT_DIFFERS &&
           !point_is_on(row->point, "emulated");
}

bool row_is_steady(const Row *row) {
    return strcmp(record_text(row->problem->settings, "flow.equations"), "incompressible") == 0;
}

double row_effort(const Row *row) {
    double steps = row_is_steady(row) ? row_number(row, nullptr, "steps") : 1;
    return row->metric[METRIC_SECONDS] * steps;
}

bool row_is_variant(const Row *row, const char *variant) {
    return !row->point->outside && strcmp(row->point->variant, variant) == 0;
}

int row_cores(const Row *row) {
    return row->point->ranks * row->point->threads;
}
