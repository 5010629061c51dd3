// What all tables of rows share: each row starts with what ran and ends with its verdict.
#pragma once

#include "reports/tables/tables.h"

// Add the other headings after this, and then the rows.
Table frame_open(const Group *group);
void frame_start_row(Table *table, const Group *group, const Row *row);
void frame_end_row(Table *table, const Row *row);
// Adds the verdicts' heading.
void frame_close(Table *table);
// The same for a table of details, which also loses its empty columns.
void frame_close_details(Table *table, const Group *group, const char *legend);

// Where a table of details stops.
const Row *detail_end(const Group *group);
