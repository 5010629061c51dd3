// Kernels under the measured roof of the hardware that they ran on.
#include <math.h>
#include <stdlib.h>

#include "reports/analysis/names.h"
#include "reports/figures/figures.h"
#include "solver/base/memory.h"

// The run whose roof is drawn: the fastest of those on the fewest nodes.
static const Row *find_anchor(const Group *group, const char *device) {
    const Row *anchor = nullptr;
    for (const Row *row = group->rows; row < group->rows + group->count; row++) {
        if (!row_is_ranked(row) || !point_is_on(row->point, device) ||
            !isfinite(row->metric[METRIC_BANDWIDTH]))
            continue;
        if (!anchor || (row->point->nodes == anchor->point->nodes
                            ? row->metric[METRIC_SECONDS] < anchor->metric[METRIC_SECONDS]
                            : row->point->nodes < anchor->point->nodes))
            anchor = row;
    }
    return anchor;
}

static void add_kernels(Chart *chart, const Results *results, const Group *group, const Row *row,
                        bool labelled) {
    char *name = name_row(group, row);
    chart_begin_series(chart, name, variant_colour(row), STROKE_POINTS);
    free(name);
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
        const KernelCost *cost = &row->kernels[kernel];
        chart_add(chart, (Sample){.x = cost->flops / cost->bytes,
                                  .y = 1e-9 * cost->flops / cost->seconds,
                                  .label = labelled ? results->kernels.items[kernel] : nullptr,
                                  .hollow = row->point->oversubscribed});
    }
}

static void add_roof(Chart *chart, const Row *anchor) {
    double bandwidth = 1e-9 * anchor->metric[METRIC_BANDWIDTH];
    double peak = 1e-9 * anchor->metric[METRIC_PEAK_FLOPS];
    double ridge = peak / bandwidth;
    double least = ridge;
    double most = ridge;
    for (size_t index = 0; index < chart->count; index++)
        for (size_t at = 0; at < chart->series[index].count; at++) {
            least = fmin(least, chart->series[index].samples[at].x);
            most = fmax(most, chart->series[index].samples[at].x);
        }
    char *name = format_text("roof: %.0f GB/s, %.0f Gflop/s", bandwidth, peak);
    chart_begin_series(chart, name, 7, STROKE_PLAIN);
    free(name);
    chart_add(chart, (Sample){.x = least / 2, .y = bandwidth * least / 2});
    chart_add(chart, (Sample){.x = ridge, .y = peak});
    chart_add(chart, (Sample){.x = 3 * most, .y = peak});
}

static Chart roofline_chart(const Results *results, const Group *group, const char *device,
                            const char *title) {
    Chart chart = {.kind = CHART_LINES,
                   title,
                   "Modelled flops and least bytes; measured times and roof.",
                   (Axis){.label = "flops per byte", .log = true},
                   (Axis){.label = "Gflop/s", .log = true}};
    const Row *anchor = find_anchor(group, device);
    if (!anchor)
        return chart;
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        if (row == anchor ||
            (row_is_ranked(row) && point_is_on(row->point, device) && chart.count < MOST_CURVES &&
             row->point->nodes == anchor->point->nodes &&
             row->point->ranks == anchor->point->ranks &&
             row->point->threads == anchor->point->threads))
            add_kernels(&chart, results, group, row, row == anchor);
    if (!chart_is_empty(&chart))
        add_roof(&chart, anchor);
    return chart;
}

Chart cpu_roofline_chart(const Results *results, const Group *group) {
    return roofline_chart(results, group, "cpu", "Roofline, CPU");
}

Chart gpu_roofline_chart(const Results *results, const Group *group) {
    return roofline_chart(results, group, "gpu", "Roofline, GPU");
}
