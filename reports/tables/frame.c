#include "reports/tables/frame.h"

#include "reports/analysis/names.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"

static bool shows_nodes(const Group *group) {
    return group->nodes_vary || group->rows[0].point->nodes > 1;
}

Table frame_open(const Group *group) {
    Table table = {.labels = 1};
    words_add(&table.headings, "variant");
    if (shows_nodes(group))
        words_add(&table.headings, "nodes");
    words_add(&table.headings, "ranks");
    words_add(&table.headings, "threads");
    if (group->weak)
        words_add(&table.headings, "cells");
    return table;
}

void frame_start_row(Table *table, const Group *group, const Row *row) {
    const PointResult *point = row->point;
    words_take(&table->cells, name_variant(point));
    if (shows_nodes(group))
        table_add_number(table, "%.0f", point->nodes);
    words_take(&table->cells, format_text("%s%s%d", row->flags.count > 0 ? "!" : "",
                                          point->oversubscribed ? "*" : "", point->ranks));
    table_add_number(table, "%.0f", point->threads);
    if (group->weak)
        words_take(&table->cells, format_count(row->cells));
}

void frame_end_row(Table *table, const Row *row) {
    words_add(&table->cells, verdict_name(row->point->verdict));
}

void frame_close(Table *table) {
    words_add(&table->headings, VERDICT_HEADING);
}

void frame_close_details(Table *table, const Group *group, const char *legend) {
    frame_close(table);
    table_drop_empty_columns(table);
    words_add(&table->notes, legend);
    if (group->count > DETAIL_ROWS)
        words_take(
            &table->notes,
            format_text("Only the first %d configurations are shown; the CSV files have all.",
                        DETAIL_ROWS));
}

const Row *detail_end(const Group *group) {
    return group->rows + (group->count < DETAIL_ROWS ? group->count : DETAIL_ROWS);
}
