// Tables of details with a line for each configuration.
#include <math.h>

#include "reports/analysis/names.h"
#include "reports/tables/frame.h"
#include "solver/base/index.h"

typedef struct {
    const char *heading;
    Metric metric;
    double scale;
    const char *format;
} Column;

// A row is shown if it has one of the first `deciding` columns.
static Table metric_table(const Group *group, const Column *columns, size_t count, size_t deciding,
                          const char *legend) {
    Table table = frame_open(group);
    for (size_t at = 0; at < count; at++)
        words_add(&table.headings, columns[at].heading);
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        bool shown = false;
        for (size_t at = 0; at < deciding; at++)
            shown |= isfinite(row->metric[columns[at].metric]);
        if (!shown)
            continue;
        frame_start_row(&table, group, row);
        for (const Column *column = columns; column < columns + count; column++)
            table_add_number(&table, column->format, column->scale * row->metric[column->metric]);
        frame_end_row(&table, row);
    }
    frame_close_details(&table, group, legend);
    return table;
}

Table gain_table(const Results *, const Group *group) {
    static const Column COLUMNS[] = {{"from layout", METRIC_LAYOUT_GAIN, 1, "%.2fx"},
                                     {"from SIMD", METRIC_SIMD_GAIN, 1, "%.2fx"},
                                     {"from GPU", METRIC_GPU_GAIN, 1, "%.2fx"},
                                     {"over outside", METRIC_OUTSIDE_GAIN, 1, "%.2fx"},
                                     {"over " BASELINE_VARIANT, METRIC_SPEED_UP, 1, "%.2fx"}};
    return metric_table(group, COLUMNS, COUNT_OF(COLUMNS), 4,
                        "Layout: flat-scalar over aos-cpu, or flat-gpu over aos-gpu. SIMD: "
                        "flat-cpu over flat-scalar. GPU: "
                        "over the fastest flat-cpu, or for aos-gpu aos-cpu, on as many nodes. "
                        "Outside: over the fastest "
                        "outside program on as many cores, or for a GPU on as many nodes.");
}

Table loss_table(const Results *, const Group *group) {
    static const Column COLUMNS[] = {{"efficiency", METRIC_EFFICIENCY, 100, "%.1f%%"},
                                     {"kernel slow-down", METRIC_LOST_TO_KERNELS, 100, "%.1f%%"},
                                     {"imbalance", METRIC_LOST_TO_IMBALANCE, 100, "%.1f%%"},
                                     {"halo wait", METRIC_LOST_TO_WAIT, 100, "%.1f%%"},
                                     {"halo MB/step", METRIC_HALO_BYTES, 1e-6, "%.2f"},
                                     {"messages/step", METRIC_HALO_MESSAGES, 1, "%.0f"}};
    return metric_table(group, COLUMNS, COUNT_OF(COLUMNS), 1,
                        "Efficiency and the three losses add up to 100%. A negative loss is a gain "
                        "over the smallest run, as when the data come to fit a cache.");
}

Table memory_table(const Results *, const Group *group) {
    static const Column COLUMNS[] = {
        {"kB/cell", METRIC_BYTES_PER_CELL, 1e-3, "%.1f"},
        {"operators kB/cell", METRIC_OPERATOR_BYTES_PER_CELL, 1e-3, "%.1f"},
        {"MB/rank", METRIC_BYTES_PER_RANK, 1e-6, "%.0f"}};
    return metric_table(group, COLUMNS, COUNT_OF(COLUMNS), 1,
                        "Peak resident memory of the host, set-up and libraries included.");
}

Table share_table(const Results *results, const Group *group) {
    Table table = frame_open(group);
    for (size_t kernel = 0; kernel < results->kernels.count; kernel++)
        words_add(&table.headings, results->kernels.items[kernel]);
    words_add(&table.headings, "instruments");
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        if (!json_object_get(row->middle[0], "kernels"))
            continue;
        frame_start_row(&table, group, row);
        for (size_t kernel = 0; kernel < results->kernels.count; kernel++)
            table_add_number(&table, "%.1f%%", 100 * row->kernels[kernel].share);
        table_add_number(&table, "%.3f%%", 100 * row->metric[METRIC_INSTRUMENTATION]);
        frame_end_row(&table, row);
    }
    frame_close_details(&table, group,
                        "Means over ranks. The cost of the instruments, calls times the cost of a "
                        "call, is contained in the kernels' shares.");
    return table;
}

Table setup_table(const Results *, const Group *group) {
    Words phases = {};
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        json_t *times = json_object_get(row->middle[0], "setup_phases");
        for (void *at = json_object_iter(times); at; at = json_object_iter_next(times, at))
            words_add_once(&phases, json_object_iter_key(at));
    }
    Table table = frame_open(group);
    words_add(&table.headings, "set-up");
    table_add_headings(&table, (const char *const *)phases.items, phases.count);
    words_add(&table.headings, "in steps");
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        if (!isfinite(row->metric[METRIC_SETUP]))
            continue;
        frame_start_row(&table, group, row);
        words_take(&table.cells, format_seconds(row->metric[METRIC_SETUP]));
        for (size_t at = 0; at < phases.count; at++)
            words_take(&table.cells,
                       format_seconds(row_number(row, "setup_phases", phases.items[at])));
        table_add_number(&table, "%.1f", row->metric[METRIC_SETUP] / row->metric[METRIC_SECONDS]);
        frame_end_row(&table, row);
    }
    words_free(&phases);
    frame_close_details(&table, group,
                        "Each is the time of its slowest rank, so the phases may add up to more "
                        "than the whole.");
    return table;
}
