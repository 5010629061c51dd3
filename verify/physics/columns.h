// Tables of numbers in text files: the solver's CSV files, and reference curves as people keep
// them.
#pragma once

#include "solver/base/error.h"
#include "verify/system/words.h"

// A zeroed one is empty.
typedef struct {
    Words names; // from a line of words before the first row, if there is one
    size_t width, rows, capacity;
    double *values; // [rows][width]
} Columns;

// Commas, semicolons or blanks separate, and '#' starts a comment. Call columns_free either way.
bool columns_read(const char *folder, const char *name, Columns *columns, Error *error);

// `values` is [rows][width].
Columns columns_of(const double *values, size_t rows, size_t width);

// By the first column.
void columns_sort(Columns *columns);

static inline double columns_at(const Columns *columns, size_t row, size_t column) {
    return columns->values[row * columns->width + column];
}

// NaN if no column has that name.
double columns_named(const Columns *columns, size_t row, const char *name);

// Linear in the first column, which must be sorted. NaN outside its range.
double columns_interpolate(const Columns *columns, size_t column, double x);

void columns_free(Columns *columns);
