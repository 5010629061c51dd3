// A table of text, for the terminal and for pages alike.
#pragma once

#include "verify/system/words.h"

// A column under either heading holds verdicts, which a page colours.
#define VERDICT_HEADING "bitwise"
#define RESULT_HEADING "result"

typedef struct {
    Words headings;
    Words cells;       // [row][column]; "-" where there is no value
    Words notes;       // what the rows leave unsaid
    size_t labels;     // leading columns that hold names, not numbers
    bool all_verdicts; // the other columns hold verdicts, whatever their headings
} Table;

void table_add_headings(Table *table, const char *const *headings, size_t count);

// One cell: the value in `format`, which takes a double, or "-" if it is not finite.
void table_add_number(Table *table, const char *format, double value);

// Removes the columns that hold nothing but "-".
void table_drop_empty_columns(Table *table);

bool table_holds_verdicts(const Table *table, size_t column);

void table_print(const Table *table);
void table_free(Table *table);
