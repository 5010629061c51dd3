// Where the ranks really ran.
#include <stdlib.h>
#include <string.h>

#include "reports/tables/frame.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { FLAGS_SHOWN = 4, RANKS_SHOWN = 8 };

static const json_t *placement_of(const Row *row) {
    return json_object_get(row->middle[0], "placement");
}

// Such as "1-7,9", or "-".
static char *format_ranges(const json_t *list) {
    Words ranges = {};
    for (size_t at = 0; at < json_array_size(list); at++) {
        json_int_t first = json_integer_value(json_array_get(list, at));
        json_int_t last = first;
        for (; at + 1 < json_array_size(list) &&
               json_integer_value(json_array_get(list, at + 1)) == last + 1;
             at++)
            last++;
        words_take(&ranges, first == last ? format_text("%lld", first)
                                          : format_text("%lld-%lld", first, last));
    }
    char *text = ranges.count > 0 ? words_join(&ranges, ",") : format_text("-");
    words_free(&ranges);
    return text;
}

// Distinct values of `key` among the ranks, counting each host's apart.
static double count_distinct(const json_t *placement, const char *key) {
    json_t *seen = json_object();
    for (size_t rank = 0; rank < json_array_size(placement); rank++) {
        const json_t *place = json_array_get(placement, rank);
        const json_t *values = json_object_get(place, key);
        size_t count = json_is_array(values) ? json_array_size(values) : json_is_string(values);
        for (size_t at = 0; at < count; at++) {
            char *name =
                format_text("%s %s %lld", record_text(place, "host"), record_text(place, key),
                            json_integer_value(json_array_get(values, at)));
            json_object_set_new(seen, name, json_true());
            free(name);
        }
    }
    double distinct = (double)json_object_size(seen);
    json_decref(seen);
    return distinct;
}

static void note_flags(Table *table, const Row *row) {
    char *name = point_describe(row->point);
    for (size_t at = 0; at < row->flags.count && at < FLAGS_SHOWN; at++)
        words_take(&table->notes, format_text("! %s: %s", name, row->flags.items[at]));
    free(name);
}

Table placement_table(const Results *results, const Group *group) {
    (void)results;
    static const char *const HEADINGS[] = {"hosts", "CPUs", "NUMA domains", "GPUs", "flags"};
    static const char *const KEYS[] = {"host", "cpus", "numa", "gpu_pci"};
    Table table = frame_open(group);
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        if (json_array_size(placement_of(row)) == 0)
            continue;
        frame_start_row(&table, group, row);
        for (size_t at = 0; at < COUNT_OF(KEYS); at++)
            table_add_number(&table, "%.0f", count_distinct(placement_of(row), KEYS[at]));
        table_add_number(&table, "%.0f", (double)row->flags.count);
        frame_end_row(&table, row);
        note_flags(&table, row);
    }
    frame_close_details(&table, group,
                        "What the ranks of the median launch got, in all. Flags are from every "
                        "launch; results.json lists them all.");
    return table;
}

Table rank_table(const Results *, const Group *group) {
    static const char *const HEADINGS[] = {"rank", "host", "CPUs", "NUMA", "GPU"};
    Table table = frame_open(group);
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (const Row *row = group->rows; row < detail_end(group); row++) {
        const json_t *placement = placement_of(row);
        if (group->nodes_vary && row->first != row && row->flags.count == 0)
            continue;
        for (size_t rank = 0; rank < json_array_size(placement) && rank < RANKS_SHOWN; rank++) {
            const json_t *place = json_array_get(placement, rank);
            const char *gpu = record_text(place, "gpu_pci");
            frame_start_row(&table, group, row);
            table_add_number(&table, "%.0f", number_or_nan(place, "rank"));
            words_add(&table.cells, record_text(place, "host"));
            words_take(&table.cells, format_ranges(json_object_get(place, "cpus")));
            words_take(&table.cells, format_ranges(json_object_get(place, "numa")));
            words_add(&table.cells, gpu[0] ? gpu : "-");
            frame_end_row(&table, row);
        }
    }
    frame_close_details(
        &table, group,
        "The first eight ranks; in a sweep over nodes, of the smallest runs and the "
        "flagged ones. Each launch's run.json has every rank.");
    return table;
}
