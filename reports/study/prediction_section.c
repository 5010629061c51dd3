#include "reports/study/prediction_section.h"

#include <stdlib.h>

#include "reports/analysis/names.h"
#include "reports/analysis/prediction.h"
#include "reports/study/answer.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { SERIES_WITH_FIGURES = 6 };

static bool is_extrapolated(const json_t *point) {
    return json_is_true(json_object_get(point, "extrapolated"));
}

static char *describe_kind(const json_t *point) {
    return format_text("predicted%s%s%s", is_extrapolated(point) ? ", extrapolated" : "",
                       json_is_true(json_object_get(point, "basis")) ? ", from this run" : "",
                       json_is_false(json_object_get(point, "fits")) ? ", exceeds memory" : "");
}

static Table series_table(const json_t *points) {
    static const char *const HEADINGS[] = {
        "kind",      "nodes",      "ranks",          "predicted time", "efficiency",
        "halo time", "halo bytes", "measured bytes", "measured time",  "error"};
    Table table = {.labels = 1};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (size_t at = 0; at < json_array_size(points); at++) {
        const json_t *point = json_array_get(points, at);
        words_take(&table.cells, describe_kind(point));
        table_add_number(&table, "%.0f", number_or_nan(point, "nodes"));
        table_add_number(&table, "%.0f", number_or_nan(point, "ranks"));
        words_take(&table.cells, format_seconds(number_or_nan(point, "seconds_per_step")));
        table_add_number(&table, "%.0f%%", 100 * number_or_nan(point, "efficiency"));
        words_take(&table.cells, format_seconds(number_or_nan(point, "halo_seconds")));
        words_take(&table.cells, format_count(number_or_nan(point, "halo_bytes_per_step")));
        words_take(&table.cells,
                   format_count(number_or_nan(point, "measured_halo_bytes_per_step")));
        words_take(&table.cells, format_seconds(number_or_nan(point, "measured_seconds_per_step")));
        table_add_number(&table, "%+.1f%%", 100 * prediction_error(point));
    }
    table_drop_empty_columns(&table);
    return table;
}

// The extrapolated part of a curve starts at the last point that is not.
static void add_points(Chart *chart, const json_t *points, const char *key, double scale,
                       bool extrapolated) {
    for (size_t at = 0; at < json_array_size(points); at++) {
        const json_t *point = json_array_get(points, at);
        if (is_extrapolated(point) == extrapolated ||
            (extrapolated && is_extrapolated(json_array_get(points, at + 1))))
            chart_add(chart, (Sample){.x = number_or_nan(point, chart->x.label),
                                      .y = scale * number_or_nan(point, key)});
    }
}

// The key to draw against: nodes, unless two points have as many.
static const char *size_key(const json_t *points) {
    for (size_t at = 1; at < json_array_size(points); at++)
        if (record_number(json_array_get(points, at), "nodes") <=
            record_number(json_array_get(points, at - 1), "nodes"))
            return "ranks";
    return "nodes";
}

static void draw(Page *page, const json_t *points, size_t number, Chart chart, const char *key,
                 double scale) {
    chart.x = (Axis){.label = size_key(points), .log = true, .counts = true};
    chart_begin_series(&chart, "predicted", 5, STROKE_PLAIN);
    add_points(&chart, points, key, scale, false);
    chart_begin_series(&chart, "predicted, extrapolated", 5, STROKE_DASHED);
    add_points(&chart, points, key, scale, true);
    chart_begin_series(&chart, "measured", 1, STROKE_POINTS);
    char *measured = format_text("measured_%s", key);
    for (size_t at = 0; at < json_array_size(points); at++) {
        const json_t *point = json_array_get(points, at);
        chart_add(&chart, (Sample){.x = number_or_nan(point, chart.x.label),
                                   .y = scale * number_or_nan(point, measured)});
    }
    char *name = format_text("predicted-%zu-%s", number, chart.y.percent ? "efficiency" : "time");
    page_chart(page, name, &chart);
    free(name);
    free(measured);
}

void prediction_section(Page *page, const json_t *prediction) {
    char *heading = format_text("Prediction for %s: a model, not a measurement",
                                record_text(prediction, "machine"));
    char *accuracy = answer_on_prediction(prediction);
    page_section(page, PREDICTION_ANCHOR, TONE_PREDICTED, heading);
    page_paragraph(page, accuracy);
    page_note(page, record_text(prediction, "basis"));
    free(heading);
    free(accuracy);
    const json_t *all = json_object_get(prediction, "series");
    for (size_t at = 0; at < json_array_size(all); at++) {
        const json_t *series = json_array_get(all, at);
        const json_t *points = json_object_get(series, "points");
        char *title = format_text("Predicted: %s, %s", record_text(series, "problem"),
                                  record_text(series, "variant"));
        (at == 0 ? page_paragraph : page_fold)(page, title);
        free(title);
        Table table = series_table(points);
        page_table(page, &table);
        if (at >= SERIES_WITH_FIGURES)
            continue;
        draw(page, points, at + 1,
             (Chart){.kind = CHART_LINES,
                     "Predicted time per step",
                     "Points are measured; lines are not.",
                     .y = {.label = "predicted seconds per step", .log = true}},
             "seconds_per_step", 1);
        draw(page, points, at + 1,
             (Chart){.kind = CHART_LINES,
                     "Predicted efficiency",
                     "Dashed beyond the partitioned sizes.",
                     .y = {.label = "predicted efficiency", .percent = true, .from_zero = true}},
             "efficiency", 100);
    }
}
