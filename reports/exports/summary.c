// results.json. A figure that does not apply is left out.
#include <math.h>

#include "reports/exports/exports.h"
#include "reports/exports/provenance.h"
#include "verify/bitwise.h"

static void set_number(json_t *object, const char *key, double value) {
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

static json_t *kernels_json(const Results *results, const Row *row) {
    json_t *kernels = json_object();
    for (size_t at = 0; at < results->kernels.count; at++) {
        const KernelCost *cost = &row->kernels[at];
        if (!isfinite(cost->seconds))
            continue;
        json_t *kernel = json_object();
        set_number(kernel, "seconds_per_step", cost->seconds);
        set_number(kernel, "share", cost->share);
        set_number(kernel, "flops_per_step", cost->flops);
        set_number(kernel, "bytes_per_step", cost->bytes);
        set_number(kernel, "of_roof", cost->of_roof);
        json_object_set_new(kernels, results->kernels.items[at], kernel);
    }
    return kernels;
}

static json_t *row_json(const Results *results, const Row *row) {
    const PointResult *point = row->point;
    json_t *flags = json_array();
    for (size_t at = 0; at < row->flags.count; at++)
        json_array_append_new(flags, json_string(row->flags.items[at]));
    json_t *seconds = json_array();
    for (size_t at = 0; row->middle[0] && at < point->launch_count; at++)
        json_array_append(seconds, json_object_get(point->launches[at].run, "seconds_per_step"));
    json_t *object = json_pack(
        "{ss ss ss ss si si si sb ss so* ss so so}", "problem", row->problem->title, "variant",
        point->variant, "device", point->device, "build", point->build, "nodes", point->nodes,
        "ranks", point->ranks, "threads", point->threads, "oversubscribed", point->oversubscribed,
        "verdict", verdict_name(point->verdict), "reason",
        point->reason ? record_string(point->reason) : nullptr, "weak_series", row->problem->series,
        "placement_flags", flags, "launch_seconds_per_step", seconds);
    set_number(object, "cells", row->cells);
    for (int at = 0; at < METRIC_COUNT; at++)
        set_number(object, METRIC_KEYS[at], row->metric[at]);
    json_object_set_new(object, "kernels", kernels_json(results, row));
    return object;
}

static json_t *problem_json(const ProblemResult *problem) {
    json_t *object = json_pack("{ss}", "title", problem->title);
    const json_t *run = problem->reference ? problem->reference->run : nullptr;
    for (int at = 0; at < SIZE_KEY_COUNT; at++)
        json_object_set(object, SIZE_KEYS[at], json_object_get(run, SIZE_KEYS[at]));
    json_object_set(object, "state_hash", json_object_get(run, "state_hash"));
    json_object_set(object, "converged", json_object_get(run, "converged"));
    return object;
}

bool summary_write(const Analysis *analysis, Error *error) {
    static const RecordKind KIND = {"results.json", "lockstep-results", 1};
    const Results *results = analysis->results;
    json_t *problems = json_array();
    for (size_t at = 0; at < results->problem_count; at++)
        json_array_append_new(problems, problem_json(&results->problems[at]));
    json_t *points = json_array();
    for (size_t group = 0; group < analysis->count; group++)
        for (size_t at = 0; at < analysis->groups[group].count; at++)
            json_array_append_new(points, row_json(results, &analysis->groups[group].rows[at]));
    return record_write(results->folder, &KIND,
                        json_pack("{ss ss so so so}", "study", record_text(results->study, "name"),
                                  "machine", record_text(results->study, "machine"), "provenance",
                                  provenance_gather(results), "problems", problems, "points",
                                  points),
                        error);
}
