// Many problems side by side, by what a cell costs.
#include <math.h>

#include "reports/tables/tables.h"
#include "solver/base/index.h"

enum { FEWEST_PROBLEMS = 8 }; // fewer are easily compared by their own tables

static const char *const VARIANTS[] = {"aos-cpu", "flat-scalar", "flat-cpu"};

// Of the variant's row with the fewest cores.
static double metric_of(const Group *group, const char *variant, Metric metric) {
    const Row *smallest = nullptr;
    for (const Row *row = group->rows; row < group->rows + group->count; row++)
        if (row_is_ranked(row) && row_is_variant(row, variant) &&
            (!smallest || row_cores(row) < row_cores(smallest)))
            smallest = row;
    return smallest ? smallest->metric[metric] : (double)NAN;
}

Table cell_cost_table(const Analysis *analysis) {
    Table table = {.labels = 1};
    if (analysis->count < FEWEST_PROBLEMS)
        return table;
    words_add(&table.headings, "us/cell");
    table_add_headings(&table, VARIANTS, COUNT_OF(VARIANTS));
    words_add(&table.headings, "SIMD gain");
    for (const Group *group = analysis->groups; group < analysis->groups + analysis->count;
         group++) {
        words_add(&table.cells, group->title);
        for (size_t at = 0; at < COUNT_OF(VARIANTS); at++)
            table_add_number(&table, "%.2f",
                             1e6 * metric_of(group, VARIANTS[at], METRIC_CELL_STEP_CORE));
        table_add_number(&table, "%.1fx", metric_of(group, "flat-cpu", METRIC_SIMD_GAIN));
    }
    table_drop_empty_columns(&table);
    words_add(&table.notes,
              "Microseconds per cell, step and core, on each variant's fewest cores.");
    if (table.headings.count > 1)
        return table;
    table_free(&table);
    return (Table){};
}
