// Figures of one number for each row: curves for a sweep, and bars for a handful of rows.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/analysis/names.h"
#include "reports/figures/figures.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { COLOURS = 8 };

int variant_colour(const Row *row) {
    static const char *const VARIANTS[] = {"aos-cpu", "flat-cpu",    "flat-gpu",
                                           "",        "flat-scalar", "aos-gpu"};
    for (size_t at = 0; at < COUNT_OF(VARIANTS); at++)
        if (row_is_variant(row, VARIANTS[at]))
            return (int)at;
    return 3;
}

// The variant's own colour, unless an earlier curve has it.
static int free_colour(const Chart *chart, int colour) {
    for (int tries = 0; tries < COLOURS; tries++, colour = (colour + 1) % COLOURS) {
        bool taken = false;
        for (size_t at = 0; at < chart->count; at++) {
            const Series *other = &chart->series[at];
            taken |= other->colour == colour && other->count > 0 && other->stroke != STROKE_GUIDE;
        }
        if (!taken)
            break;
    }
    return colour;
}

static bool wants_curves(const Group *group) {
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        if (row->next && (group->nodes_vary || row->next->next))
            return true;
    return false;
}

static Axis size_axis(const Group *group) {
    bool gpu = false;
    for (size_t at = 0; at < group->count; at++)
        gpu |= point_is_on(group->rows[at].point, "gpu");
    return (Axis){.label = group->nodes_vary ? "nodes"
                           : gpu             ? "cores, or ranks for a GPU"
                                             : "cores",
                  .log = true,
                  .counts = true};
}

static Chart open_chart(const Group *group, const char *title, const char *caption, Axis y) {
    if (!wants_curves(group))
        return (Chart){
            .kind = CHART_BARS, title, caption, .y = {.label = y.label, .percent = y.percent}};
    return (Chart){.kind = CHART_LINES, title, caption, size_axis(group), y};
}

// Whiskers carry the spread of the row's own launches into whatever is drawn.
static Sample sample_of(const Row *row, Metric metric, double scale) {
    const double *value = row->metric;
    Sample sample = {
        .x = row->size, .y = scale * value[metric], .hollow = row->point->oversubscribed};
    if (metric == METRIC_SECONDS) {
        sample.low = scale * value[METRIC_FASTEST];
        sample.high = scale * value[METRIC_SLOWEST];
    } else if (metric == METRIC_SPEED_UP || metric == METRIC_EFFICIENCY) {
        sample.low = sample.y * value[METRIC_SECONDS] / value[METRIC_SLOWEST];
        sample.high = sample.y * value[METRIC_SECONDS] / value[METRIC_FASTEST];
    }
    return sample;
}

// Skips sizes within 10% of this one, which would only overlap it; never the last.
static const Row *next_to_draw(const Row *row) {
    const Row *next = row->next;
    while (next && next->next && next->size < 1.1 * row->size)
        next = next->next;
    return next;
}

static void add_curve(Chart *chart, const char *name, int colour, const Row *first, Metric metric,
                      double scale) {
    chart_begin_series(chart, name, free_colour(chart, colour), STROKE_MARKED);
    for (const Row *row = first; row; row = next_to_draw(row))
        chart_add(chart, sample_of(row, metric, scale));
}

static void add_bar(Chart *chart, const char *label, int colour, Sample sample) {
    sample.label = label;
    chart_begin_series(chart, "", colour, STROKE_PLAIN);
    chart_add(chart, sample);
}

static void add_rows(Chart *chart, const Group *group, Metric metric, double scale) {
    bool bars = chart->kind == CHART_BARS;
    size_t room = bars ? MOST_BARS : MOST_CURVES;
    for (const Row *row = group->rows; row < group->rows + group->count && room > 0; row++) {
        if (bars ? !row->first || !isfinite(row->metric[metric]) : row->first != row)
            continue;
        room--;
        char *name = bars ? name_row(group, row) : name_curve(group, row);
        if (bars)
            add_bar(chart, name, variant_colour(row), sample_of(row, metric, scale));
        else
            add_curve(chart, name, variant_colour(row), row, metric, scale);
        free(name);
    }
}

// A level line under all that is drawn so far.
static void add_level(Chart *chart, double y) {
    if (chart->kind != CHART_LINES || chart_is_empty(chart))
        return;
    double ends[2] = {INFINITY, 0};
    for (const Series *series = chart->series; series < chart->series + chart->count; series++)
        for (size_t at = 0; at < series->count; at++) {
            ends[0] = fmin(ends[0], series->samples[at].x);
            ends[1] = fmax(ends[1], series->samples[at].x);
        }
    chart_begin_series(chart, "", 7, STROKE_GUIDE);
    chart_add(chart, (Sample){.x = ends[0], .y = y});
    chart_add(chart, (Sample){.x = ends[1], .y = y});
}

static void add_ideal_times(Chart *chart, const Group *group, double scale) {
    size_t curves = chart->kind == CHART_LINES ? chart->count : 0;
    const Row *first = group->rows;
    for (size_t at = 0; at < curves; at++, first++) {
        while (first->first != first)
            first++;
        chart_begin_series(chart, "", chart->series[at].colour, STROKE_GUIDE);
        for (const Row *row = first; row; row = next_to_draw(row))
            chart_add(chart, (Sample){.x = row->size,
                                      .y = scale * row->metric[METRIC_SECONDS] *
                                           row->metric[METRIC_EFFICIENCY]});
    }
}

Chart time_chart(const Results *, const Group *group) {
    double longest = 0;
    for (size_t at = 0; at < group->count; at++)
        if (row_is_ranked(&group->rows[at]))
            longest = fmax(longest, group->rows[at].metric[METRIC_SECONDS]);
    double scale = longest < 1 ? 1e3 : 1;
    Chart chart = open_chart(
        group, "Time per step",
        wants_curves(group) ? "Median and range of the launches. Dotted: perfect scaling."
                            : "Median and range of the launches.",
        (Axis){.label = longest < 1 ? "milliseconds per step" : "seconds per step", .log = true});
    add_rows(&chart, group, METRIC_SECONDS, scale);
    add_ideal_times(&chart, group, scale);
    return chart;
}

Chart speed_up_chart(const Results *, const Group *group) {
    Chart chart =
        open_chart(group, "Speed-up", "Over " BASELINE_VARIANT " on as many cores or nodes.",
                   (Axis){.label = "speed-up over " BASELINE_VARIANT, .from_zero = true});
    bool compares = false;
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        compares |= row->baseline && row->baseline != row;
    if (compares)
        add_rows(&chart, group, METRIC_SPEED_UP, 1);
    return chart;
}

Chart gain_chart(const Results *, const Group *group) {
    static const struct {
        const char *name, *variant;
        Metric metric;
    } GAINS[] = {{"layout", "flat-scalar", METRIC_LAYOUT_GAIN},
                 {"SIMD", "flat-cpu", METRIC_SIMD_GAIN},
                 {"GPU", "flat-gpu", METRIC_GPU_GAIN},
                 {"GPU", "aos-gpu", METRIC_GPU_GAIN},
                 {"layout", "flat-gpu", METRIC_LAYOUT_GAIN}};
    Chart chart = open_chart(group, "Where the speed-up comes from",
                             "Each step from aos-cpu to flat-scalar, flat-cpu and flat-gpu; and "
                             "from aos-cpu to aos-gpu and flat-gpu.",
                             (Axis){.label = "gain over the step before", .from_zero = true});
    bool bars = chart.kind == CHART_BARS;
    for (size_t at = 0; at < COUNT_OF(GAINS); at++)
        for (const Row *row = group->rows; row < group->rows + group->count; row++) {
            if (!row_is_variant(row, GAINS[at].variant) || !row->first ||
                (bars ? chart.count >= MOST_BARS : row->first != row || chart.count >= MOST_CURVES))
                continue;
            char *subject = bars ? name_row(group, row) : name_curve(group, row);
            char *name = format_text("%s: %s", GAINS[at].name, subject);
            if (bars)
                add_bar(&chart, name, variant_colour(row), sample_of(row, GAINS[at].metric, 1));
            else
                add_curve(&chart, name, variant_colour(row), row, GAINS[at].metric, 1);
            free(name);
            free(subject);
        }
    add_level(&chart, 1);
    return chart;
}

Chart efficiency_chart(const Results *, const Group *group) {
    Chart chart = {.kind = CHART_LINES,
                   group->weak ? "Weak-scaling efficiency" : "Strong-scaling efficiency",
                   "Against each variant's smallest run.",
                   size_axis(group),
                   (Axis){.label = "efficiency", .percent = true}};
    add_rows(&chart, group, METRIC_EFFICIENCY, 100);
    add_level(&chart, 100);
    return chart;
}

Chart memory_chart(const Results *, const Group *group) {
    Chart chart = open_chart(group, "Memory per cell", "Peak on the host, summed over ranks.",
                             (Axis){.label = "kB per cell", .from_zero = true});
    add_rows(&chart, group, METRIC_BYTES_PER_CELL, 1e-3);
    return chart;
}

Chart setup_chart(const Results *, const Group *group) {
    Chart chart = open_chart(group, "Set-up time", "Before the first step, on the slowest rank.",
                             (Axis){.label = "seconds", .log = true});
    add_rows(&chart, group, METRIC_SETUP, 1);
    return chart;
}

// The variant's curve that reaches furthest, or null.
static const Row *longest_curve(const Group *group, const char *variant) {
    const Row *end = nullptr;
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        if (isfinite(row->metric[METRIC_EFFICIENCY]) && row_is_variant(row, variant) &&
            (!end || row->size > end->size))
            end = row;
    return end ? end->first : nullptr;
}

Chart overview_chart(const Analysis *analysis, const char *variant) {
    Chart chart = {.kind = CHART_LINES,
                   variant,
                   "Scaling efficiency on each problem.",
                   .y = {.label = "efficiency", .percent = true}};
    bool by_nodes = false;
    for (size_t at = 0; at < analysis->count; at++)
        by_nodes |= analysis->groups[at].nodes_vary;
    for (size_t at = 0; at < analysis->count && chart.count < MOST_CURVES; at++) {
        const Group *group = &analysis->groups[at];
        const Row *first = longest_curve(group, variant);
        if (!first || group->nodes_vary != by_nodes)
            continue;
        chart.x = size_axis(group);
        char *name = format_text("%s%s", group->title, group->weak ? " (weak)" : "");
        add_curve(&chart, name, (int)(chart.count + 1) % COLOURS, first, METRIC_EFFICIENCY, 100);
        free(name);
    }
    if (chart.count < 2) { // the problem's own figure says as much
        chart_free(&chart);
        return (Chart){};
    }
    add_level(&chart, 100);
    return chart;
}
