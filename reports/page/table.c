#include "reports/page/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

void table_add_headings(Table *table, const char *const *headings, size_t count) {
    for (size_t at = 0; at < count; at++)
        words_add(&table->headings, headings[at]);
}

void table_add_number(Table *table, const char *format, double value) {
    words_take(&table->cells, isfinite(value) ? format_text(format, value) : format_text("-"));
}

static void keep_columns(Words *words, const bool *kept, size_t columns) {
    size_t count = 0;
    for (size_t at = 0; at < words->count; at++) {
        if (kept[at % columns])
            words->items[count++] = words->items[at];
        else
            free(words->items[at]);
    }
    words->count = count;
    words->items[count] = nullptr;
}

void table_drop_empty_columns(Table *table) {
    size_t columns = table->headings.count;
    if (columns == 0 || table->cells.count == 0)
        return;
    bool *kept = NEW(bool, columns);
    for (size_t at = 0; at < table->cells.count; at++)
        kept[at % columns] |= at < table->labels || strcmp(table->cells.items[at], "-") != 0;
    keep_columns(&table->cells, kept, columns);
    keep_columns(&table->headings, kept, columns);
    free(kept);
}

bool table_holds_verdicts(const Table *table, size_t column) {
    const char *heading = table->headings.items[column];
    return (table->all_verdicts && column >= table->labels) ||
           strcmp(heading, VERDICT_HEADING) == 0 || strcmp(heading, RESULT_HEADING) == 0;
}

static void print_row(const Table *table, char *const *cells, const int *widths) {
    for (size_t column = 0; column < table->headings.count; column++) {
        if (table_holds_verdicts(table, column))
            printf("  %s", cells[column]);
        else
            printf("  %*s", column < table->labels ? -widths[column] : widths[column],
                   cells[column]);
    }
    putchar('\n');
}

void table_print(const Table *table) {
    size_t columns = table->headings.count;
    int *widths = NEW(int, columns);
    for (size_t column = 0; column < columns; column++) {
        widths[column] = (int)strlen(table->headings.items[column]);
        for (size_t at = column; at < table->cells.count; at += columns)
            if ((int)strlen(table->cells.items[at]) > widths[column])
                widths[column] = (int)strlen(table->cells.items[at]);
    }
    print_row(table, table->headings.items, widths);
    for (size_t at = 0; at < table->cells.count; at += columns)
        print_row(table, table->cells.items + at, widths);
    for (size_t at = 0; at < table->notes.count; at++)
        printf("  %s\n", table->notes.items[at]);
    free(widths);
}

void table_free(Table *table) {
    words_free(&table->headings);
    words_free(&table->cells);
    words_free(&table->notes);
}
