#include "bench/compare/measures.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"

// The clock's tick, which stands in for a kernel that did not run.
#define LEAST_SECONDS 1e-9

// `timed` is a run record or one of its kernels.
static double step_seconds(const json_t *timed, Statistic statistic) {
    if (statistic == STATISTIC_MEAN)
        return record_number(timed, "seconds_per_step");
    return record_number(json_object_get(timed, "step_quantiles"),
                         statistic == STATISTIC_MEDIAN ? "median" : "lower_quartile");
}

// Takes `key` from each run or, if that is null, the statistic of the step or kernel.
static void add_measure(Measures *measures, const json_t *const runs[2], const char *name,
                        MeasureKind kind, const char *key) {
    Measure *measure = &measures->items[measures->count];
    *measure = (Measure){.name = name, .kind = kind};
    size_t launches = 0;
    bool ran = false;
    for (int side = 0; side < 2; side++) {
        size_t count = json_array_size(runs[side]);
        count = count < MOST_LAUNCHES ? count : MOST_LAUNCHES;
        Times times = measure->sides[side] = (Times){NEW(double, count), count};
        for (size_t at = 0; at < count; at++, launches++) {
            const json_t *timed = json_array_get(runs[side], at);
            if (kind == MEASURE_KERNEL)
                timed = json_object_get(json_object_get(timed, "kernels"), name);
            double seconds =
                key ? record_number(timed, key) : step_seconds(timed, measures->statistic);
            ran |= seconds > 0;
            times.values[at] = fmax(seconds, LEAST_SECONDS);
            if (kind != MEASURE_ASIDE)
                measure->share += times.values[at] / measures->items[0].sides[side].values[at];
        }
    }
    measure->share /= (double)launches;
    if (ran || kind == MEASURE_STEP) {
        measures->count++;
    } else {
        free(measure->sides[0].values);
        free(measure->sides[1].values);
    }
}

Measures measures_take(const json_t *a, const json_t *b, Statistic statistic) {
    const json_t *const runs[2] = {a, b};
    for (int side = 0; side < 2; side++)
        for (size_t at = 0; at < json_array_size(runs[side]); at++)
            if (!json_object_get(json_array_get(runs[side], at), "step_quantiles"))
                statistic = STATISTIC_MEAN;
    json_t *kernels = json_object_get(json_array_get(a, 0), "kernels");
    const json_t *kernels_of_b = json_object_get(json_array_get(b, 0), "kernels");
    Measures measures = {NEW(Measure, json_object_size(kernels) + 3), 0, statistic};
    if (json_array_size(a) == 0 || json_array_size(b) == 0)
        return measures;
    add_measure(&measures, runs, "step", MEASURE_STEP, nullptr);
    for (void *at = json_object_iter(kernels); at; at = json_object_iter_next(kernels, at))
        if (json_object_get(kernels_of_b, json_object_iter_key(at)))
            add_measure(&measures, runs, json_object_iter_key(at), MEASURE_KERNEL, nullptr);
    if (statistic != STATISTIC_MEAN)
        add_measure(&measures, runs, "mean step", MEASURE_ASIDE, "seconds_per_step");
    if (record_number(json_array_get(a, 0), "setup_seconds") > 0 &&
        record_number(json_array_get(b, 0), "setup_seconds") > 0)
        add_measure(&measures, runs, "set-up", MEASURE_ASIDE, "setup_seconds");
    return measures;
}

void measures_free(Measures *measures) {
    for (size_t at = 0; at < measures->count; at++)
        for (int side = 0; side < 2; side++)
            free(measures->items[at].sides[side].values);
    free(measures->items);
}
