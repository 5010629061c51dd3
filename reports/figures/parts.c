// Figures that split a whole into its parts.
#include <math.h>
#include <stdlib.h>

#include "reports/analysis/names.h"
#include "reports/figures/figures.h"

// Fills `rows` curve by curve with up to MOST_BARS rows that have the metric.
static size_t choose_rows(const Group *group, Metric metric, const Row **rows) {
    size_t count = 0;
    for (const Row *first = group->rows; first < group->rows + group->count; first++)
        for (const Row *row = first; first->first == first && row; row = row->next)
            if (isfinite(row->metric[metric]) && count < MOST_BARS)
                rows[count++] = row;
    return count;
}

static void add_part(Chart *chart, const Group *group, const Row *row, double fraction) {
    char *label = name_row(group, row);
    chart_add(chart, (Sample){.y = 100 * fraction, .label = label});
    free(label);
}

Chart share_chart(const Results *results, const Group *group) {
    static const int COLOURS[] = {1, 6, 2, 5, 0, 3, 4, 7};
    Chart chart = {.kind = CHART_STACKS,
                   "Kernel shares",
                   "Of the time in all kernels; mean over ranks.",
                   .y = {.label = "share of a step", .percent = true}};
    const Row *rows[MOST_BARS];
    size_t count = choose_rows(group, METRIC_WORK, rows);
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
        chart_begin_series(&chart, results->kernels.items[kernel], COLOURS[kernel % 8],
                           STROKE_PLAIN);
        for (size_t at = 0; at < count; at++)
            add_part(&chart, group, rows[at], rows[at]->kernels[kernel].share);
    }
    return chart;
}

Chart loss_chart(const Results *, const Group *group) {
    static const struct {
        const char *name;
        Metric metric;
        int colour;
    } LOSSES[] = {{"kernel slow-down", METRIC_LOST_TO_KERNELS, 1},
                  {"imbalance", METRIC_LOST_TO_IMBALANCE, 6},
                  {"halo wait", METRIC_LOST_TO_WAIT, 3}};
    Chart chart = {.kind = CHART_STACKS,
                   "Lost efficiency",
                   "By cause. Parts left of zero are gains.",
                   .y = {.label = "efficiency lost", .percent = true}};
    const Row *rows[MOST_BARS];
    size_t count = choose_rows(group, METRIC_LOST_TO_KERNELS, rows);
    for (int loss = 0; loss < 3; loss++) {
        chart_begin_series(&chart, LOSSES[loss].name, LOSSES[loss].colour, STROKE_PLAIN);
        for (size_t at = 0; at < count; at++)
            add_part(&chart, group, rows[at], rows[at]->metric[LOSSES[loss].metric]);
    }
    return chart;
}
