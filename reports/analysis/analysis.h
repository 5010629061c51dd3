// Every number in a report, worked out once from the records.
#pragma once

#include "reports/analysis/row.h"

// Rows that are shown together: one problem, or the problems of one weak-scaling series.
typedef struct {
    const char *title;
    bool weak;
    Row *rows;
    size_t count, capacity;
    bool nodes_vary, ranks_vary;
    bool scales; // some curve has two sizes
} Group;

typedef struct {
    const Results *results;
    Group *groups;
    size_t count, capacity;
} Analysis;

// After bitwise_check. It borrows from `results`.
Analysis analysis_make(const Results *results);
void analysis_free(Analysis *analysis);

// The last row on the curve that `row` is on.
const Row *curve_end(const Row *row);
