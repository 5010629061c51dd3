#include "reports/study/acceptance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/gpu_criteria.h"
#include "verify/system/files.h"

static const RecordKind ACCEPTANCE_RECORD = {"acceptance.json", "lockstep-acceptance", 1};

// The ceilings are measured in a point's first launch.
static double ceiling(const Row *row, const char *key) {
    return number_or_nan(json_object_get(row->point->launches[0].run, "ceilings"), key);
}

static double share_of_copy_bandwidth(const Results *results, const Row *row) {
    for (size_t at = 0; at < results->kernels.count; at++)
        if (strcmp(results->kernels.items[at], "reconstruction") == 0)
            return 100 * row->kernels[at].bytes / row->kernels[at].seconds /
                   ceiling(row, "copy_bandwidth");
    return NAN;
}

static double times_the_floor(const Results *results, const Row *row) {
    double least = 0;
    for (const KernelCost *cost = row->kernels; cost < row->kernels + results->kernels.count;
         cost++)
        least += isfinite(cost->of_roof) ? cost->of_roof * cost->seconds : 0;
    return row->metric[METRIC_SECONDS] / least;
}

static double share_of_overhead(const Results *, const Row *row) {
    return 100 *
           (row_number(row, "offload", "launches_per_step") * ceiling(row, "launch_seconds") +
            row_number(row, "offload", "copies_per_step") * ceiling(row, "copy_seconds")) /
           row->metric[METRIC_SECONDS];
}

typedef struct {
    GpuCriteria asked_by;
    const char *name, *demand;
    double (*measure)(const Results *results, const Row *row); // null for equal bits
    const char *format;
    double least, most;
} Criterion;

static const Criterion CRITERIA[] = {
    {CRITERIA_BITS, "bits", .demand = "the CPU's bits"},
    {CRITERIA_SCHEMES, "schemes", .demand = "the CPU's bits, with each scheme"},
    {CRITERIA_SHARING, "sharing", .demand = "the CPU's bits, from ranks that share a GPU"},
    {CRITERIA_SPEED, "bandwidth", "reconstruction at 70% of the copy bandwidth or more",
     share_of_copy_bandwidth, "%.1f%%", 70, INFINITY},
    {CRITERIA_SPEED, "roofline", "a step within twice its roofline floor", times_the_floor, "%.2fx",
     0, 2},
    {CRITERIA_LAUNCHES, "launches", "launches and copies within 10% of a step", share_of_overhead,
     "%.1f%%", 0, 10},
};

static const char *result_name(Status status) {
    return status == STATUS_PASSED ? "passed" : status == STATUS_NOT_RUN ? "not run" : "failed";
}

// Verdicts are against the first launch that completed, which need not be the CPU's.
static bool agrees_with_a_cpu(const Row *row) {
    const ProblemResult *problem = row->problem;
    bool any = false;
    for (const PointResult *other = problem->points; other < problem->points + problem->point_count;
         other++)
        any |= point_is_on(other, "cpu") && other->verdict <= VERDICT_IDENTICAL;
    return any && row->point->verdict <= VERDICT_IDENTICAL;
}

static bool shares_a_gpu(const Row *row) {
    for (size_t at = 0; at < row->flags.count; at++)
        if (strstr(row->flags.items[at], "shared GPUs"))
            return true;
    return false;
}

// Why the row says nothing about the criterion, or null.
static const char *lack(const Criterion *criterion, const Row *row, double value) {
    const PointResult *point = row->point;
    if (point->verdict == VERDICT_NOT_RUN)
        return point->reason;
    if (!criterion->measure && !agrees_with_a_cpu(row))
        return point->reason ? point->reason : "no run on the CPU agrees with it";
    if (!point_is_on(point, "gpu"))
        return "it ran on the emulated device";
    if (criterion->asked_by == CRITERIA_SHARING && !shares_a_gpu(row))
        return "its ranks had a GPU each; show them only one";
    if (criterion->measure && !isfinite(value))
        return "it needs timed steps, and instruments.ceilings = yes";
    return nullptr;
}

static json_t *check(const Criterion *criterion, const Results *results, const Row *row,
                     Status *overall) {
    const PointResult *point = row->point;
    bool broken = point->verdict >= VERDICT_UNCONVERGED;
    double value = criterion->measure && row->middle[0] ? criterion->measure(results, row) : NAN;
    const char *reason = broken ? point->reason : lack(criterion, row, value);
    Status status = broken                                                ? STATUS_CHECK_FAILED
                    : reason                                              ? STATUS_NOT_RUN
                    : value < criterion->least || value > criterion->most ? STATUS_CHECK_FAILED
                                                                          : STATUS_PASSED;
    *overall = status_graver(*overall, status);
    char *run = point_describe(point);
    json_t *object = json_pack("{ss ss ss so* so* so*}", "problem", row->problem->title, "run", run,
                               "result", result_name(status), "cells", json_real(row->cells),
                               "value", reason ? nullptr : json_real(value), "reason",
                               reason ? record_string(reason) : nullptr);
    free(run);
    return object;
}

json_t *acceptance_judge(const Analysis *analysis) {
    json_t *criteria = json_object();
    Status overall = STATUS_PASSED;
    for (const Criterion *criterion = CRITERIA; criterion < CRITERIA + COUNT_OF(CRITERIA);
         criterion++) {
        json_t *checks = json_array();
        Status status = STATUS_PASSED;
        for (const Group *group = analysis->groups; group < analysis->groups + analysis->count;
             group++)
            for (const Row *row = group->rows; row < group->rows + group->count; row++)
                if (strcmp(record_text(row->point->record, "criteria"),
                           criteria_name(criterion->asked_by)) == 0)
                    json_array_append_new(checks,
                                          check(criterion, analysis->results, row, &status));
        if (json_array_size(checks) > 0)
            json_object_set_new(criteria, criterion->name,
                                json_pack("{ss ss sO}", "demand", criterion->demand, "result",
                                          result_name(status), "checks", checks));
        json_decref(checks);
        overall = status_graver(overall, status);
    }
    json_t *acceptance = json_object_size(criteria) == 0
                             ? nullptr
                             : json_pack("{ss si sO}", "result", result_name(overall), "exit_code",
                                         (int)overall, "criteria", criteria);
    json_decref(criteria);
    return acceptance;
}

Status acceptance_status(const json_t *acceptance) {
    return (Status)json_integer_value(json_object_get(acceptance, "exit_code"));
}

static void add_check(Table *table, const Criterion *criterion, const json_t *one) {
    words_add(&table->cells, criterion->name);
    words_add(&table->cells, record_text(one, "problem"));
    words_add(&table->cells, record_text(one, "run"));
    table_add_number(table, "%.0f", number_or_nan(one, "cells"));
    table_add_number(table, criterion->measure ? criterion->format : "%g",
                     number_or_nan(one, "value"));
    words_add(&table->cells, record_text(one, "result"));
    if (record_text(one, "reason")[0]) {
        char *note = format_text("%s: %s", record_text(one, "result"), record_text(one, "reason"));
        words_add_once(&table->notes, note);
        free(note);
    }
}

// A row for each check, and one for each criterion.
static void make_tables(const json_t *acceptance, Table *checks, Table *summary) {
    static const char *const OF_CHECKS[] = {"criterion", "problem",  "run",
                                            "cells",     "measured", RESULT_HEADING};
    static const char *const OF_SUMMARY[] = {"criterion", "demand", "passed", RESULT_HEADING};
    *checks = (Table){.labels = 3};
    *summary = (Table){.labels = 2};
    table_add_headings(checks, OF_CHECKS, COUNT_OF(OF_CHECKS));
    table_add_headings(summary, OF_SUMMARY, COUNT_OF(OF_SUMMARY));
    for (const Criterion *criterion = CRITERIA; criterion < CRITERIA + COUNT_OF(CRITERIA);
         criterion++) {
        const json_t *own =
            json_object_get(json_object_get(acceptance, "criteria"), criterion->name);
        const json_t *list = json_object_get(own, "checks");
        if (!own)
            continue;
        size_t passed = 0;
        for (size_t at = 0; at < json_array_size(list); at++) {
            add_check(checks, criterion, json_array_get(list, at));
            passed += strcmp(record_text(json_array_get(list, at), "result"), "passed") == 0;
        }
        words_add(&summary->cells, criterion->name);
        words_add(&summary->cells, criterion->demand);
        words_take(&summary->cells, format_text("%zu of %zu", passed, json_array_size(list)));
        words_add(&summary->cells, record_text(own, "result"));
    }
}

void acceptance_print(const json_t *acceptance) {
    if (!acceptance)
        return;
    Table tables[2];
    make_tables(acceptance, &tables[0], &tables[1]);
    for (Table *table = tables; table < tables + 2; table++) {
        putchar('\n');
        table_print(table);
        table_free(table);
    }
    printf("\nGPU acceptance: %s.\n", record_text(acceptance, "result"));
}

void acceptance_section(Page *page, const json_t *acceptance) {
    if (!acceptance)
        return;
    Status status = acceptance_status(acceptance);
    char *heading = format_text("GPU acceptance: %s", result_name(status));
    page_section(page, "acceptance",
                 status == STATUS_PASSED    ? TONE_PASS
                 : status == STATUS_NOT_RUN ? TONE_INCOMPLETE
                                            : TONE_FAIL,
                 heading);
    free(heading);
    Table checks;
    Table summary;
    make_tables(acceptance, &checks, &summary);
    page_table(page, &summary);
    page_fold(page, "Each check");
    page_table(page, &checks);
}

bool acceptance_write(const char *folder, json_t *acceptance, Error *error) {
    if (acceptance)
        return record_write(folder, &ACCEPTANCE_RECORD, json_incref(acceptance), error);
    return !file_exists(folder, ACCEPTANCE_RECORD.file) ||
           remove_owned_files(folder, ACCEPTANCE_RECORD.file, error);
}
