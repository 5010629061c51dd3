// Whether the coupled solver gains once a rank's matrix fits in a cache.
#include <math.h>

#include "reports/figures/figures.h"
#include "verify/agreement.h"

// Microseconds for each cell and core.
static double cost_of(const Row *row, bool of_iteration) {
    const json_t *run = row->middle[0];
    if (!of_iteration)
        return 1e6 * row->metric[METRIC_CELL_STEP_CORE];
    const json_t *krylov = json_object_get(json_object_get(run, "kernels"), "krylov");
    return 1e6 * record_number(krylov, "seconds_per_step") * record_number(run, "timed_steps") /
           record_number(coupled_part(run), "timed_krylov_iterations") * row->point->ranks /
           row->cells;
}

static void mark_caches(Chart *chart, const Row *row, double lowest, double highest) {
    const char *name = nullptr;
    json_t *cache = nullptr;
    json_object_foreach(json_object_get(coupled_part(row->middle[0]), "caches"), name, cache) {
        double sharing = fmin(fmax(record_number(cache, "cores"), 1),
                              (double)row->point->ranks / row->point->nodes);
        double cells =
            record_number(cache, "bytes") / sharing / row->metric[METRIC_OPERATOR_BYTES_PER_CELL];
        if (name[1] == '1')
            continue;
        chart_begin_series(chart, "", 0, STROKE_GUIDE);
        chart_add(chart, (Sample){cells, lowest, .label = nullptr});
        chart_add(chart, (Sample){cells, highest, .label = name});
    }
}

Chart cache_chart(const Analysis *analysis) {
    Chart chart = {.kind = CHART_LINES,
                   "Coupled solver: cost against cells per rank",
                   "Left of a line, the first run's matrix fits its rank's share of that cache.",
                   {.label = "cells per rank", .log = true},
                   {.label = "microseconds per cell and core", .log = true}};
    const Row *first = nullptr;
    double range[] = {HUGE_VAL, 0};
    for (int of_iteration = 0; of_iteration < 2; of_iteration++) {
        chart_begin_series(&chart, of_iteration ? "Krylov iteration" : "step", 1 + of_iteration,
                           STROKE_POINTS);
        for (const Group *group = analysis->groups; group < analysis->groups + analysis->count;
             group++) {
            for (const Row *row = group->rows; row < group->rows + group->count; row++) {
                double cost = row_is_ranked(row) && coupled_part(row->middle[0])
                                  ? cost_of(row, of_iteration)
                                  : 0;
                if (!(cost > 0 && isfinite(cost)))
                    continue;
                chart_add(&chart, (Sample){row->cells / row->point->ranks, cost,
                                           .hollow = row->point->oversubscribed});
                first = first ? first : row;
                range[0] = fmin(range[0], cost);
                range[1] = fmax(range[1], cost);
            }
        }
    }
    if (first)
        mark_caches(&chart, first, range[0] / 1.5, range[1] * 1.5);
    return chart;
}
