// Tables of details with a line for each configuration and kernel.
#include <math.h>
#include <stdlib.h>

#include "reports/tables/frame.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

Table roofline_table(const Results *results, const Group *group) {
    static const char *const HEADINGS[] = {"kernel",       "flop/byte", "Gflop/s", "GB/s",
                                           "peak Gflop/s", "peak GB/s", "of roof"};
    Table table = frame_open(group);
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (const Row *row = group->rows; row < detail_end(group); row++)
        for (size_t kernel = 0; row_is_ranked(row) && kernel < results->kernels.count; kernel++) {
            const KernelCost *cost = &row->kernels[kernel];
            if (!(cost->bytes > 0 && cost->seconds > 0))
                continue;
            frame_start_row(&table, group, row);
            words_add(&table.cells, results->kernels.items[kernel]);
            table_add_number(&table, "%.2f", cost->flops / cost->bytes);
            table_add_number(&table, "%.1f", 1e-9 * cost->flops / cost->seconds);
            table_add_number(&table, "%.1f", 1e-9 * cost->bytes / cost->seconds);
            table_add_number(&table, "%.0f", 1e-9 * row->metric[METRIC_PEAK_FLOPS]);
            table_add_number(&table, "%.1f", 1e-9 * row->metric[METRIC_BANDWIDTH]);
            table_add_number(&table, "%.0f%%", 100 * cost->of_roof);
            frame_end_row(&table, row);
        }
    frame_close_details(
        &table, group,
        "Flops and least bytes come from each kernel's model; times and peaks are "
        "measured, on all ranks at once. Over 100% means that data came from cache.");
    return table;
}

static void note_events(Words *events, Words *notes, json_t *counters) {
    const char *event = nullptr;
    json_t *counter = nullptr;
    json_object_foreach(counters, event, counter) {
        words_add_once(events, event);
        if (!json_object_get(counter, "unavailable"))
            continue;
        char *note =
            format_text("%s is unavailable: %s", event, record_text(counter, "unavailable"));
        words_add_once(notes, note);
        free(note);
    }
}

static void add_counts(Table *table, const Words *events, const json_t *counters) {
    for (size_t at = 0; at < events->count; at++) {
        const json_t *counter = json_object_get(counters, events->items[at]);
        if (json_object_get(counter, "unavailable"))
            words_add(&table->cells, "unavailable");
        else
            table_add_number(table, "%.4g", number_or_nan(counter, "per_step"));
    }
}

Table counter_table(const Results *results, const Group *group) {
    Table table = frame_open(group);
    Words events = {};
    for (const Row *row = group->rows; row < detail_end(group); row++)
        for (size_t kernel = 0; kernel < results->kernels.count; kernel++)
            note_events(&events, &table.notes, (json_t *)row->kernels[kernel].counters);
    words_add(&table.headings, "kernel");
    table_add_headings(&table, (const char *const *)events.items, events.count);
    for (const Row *row = group->rows; row < detail_end(group); row++)
        for (size_t kernel = 0; kernel < results->kernels.count; kernel++) {
            if (json_object_size(row->kernels[kernel].counters) == 0)
                continue;
            frame_start_row(&table, group, row);
            words_add(&table.cells, results->kernels.items[kernel]);
            add_counts(&table, &events, row->kernels[kernel].counters);
            frame_end_row(&table, row);
        }
    words_free(&events);
    frame_close_details(&table, group, "Events per step on the host, over all ranks and threads.");
    return table;
}
