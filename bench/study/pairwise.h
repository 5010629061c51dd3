// Matrices of choices. A row takes one value on each axis and is numbered like a number whose
// digits are those values, the last axis varying fastest.
#pragma once

#include <stddef.h>

typedef struct {
    size_t axis_count;
    const size_t *lengths; // [axis]
} Matrix;

size_t matrix_row_count(Matrix matrix);
size_t matrix_value(Matrix matrix, size_t row, size_t axis);

// Chooses few rows in which every two values of different axes meet. Rows come in blocks of
// `block`; a chosen row brings along the first of its block, so that it has one to be compared
// with. Returns a flag for each row; release with free().
bool *pairwise_sample(Matrix matrix, size_t block);
