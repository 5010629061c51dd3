#include "bench/study/pairwise.h"

#include <stdlib.h>

#include "solver/base/memory.h"

size_t matrix_row_count(Matrix matrix) {
    size_t count = 1;
    for (size_t axis = 0; axis < matrix.axis_count; axis++)
        count *= matrix.lengths[axis];
    return count;
}

size_t matrix_value(Matrix matrix, size_t row, size_t axis) {
    for (size_t later = axis + 1; later < matrix.axis_count; later++)
        row /= matrix.lengths[later];
    return row % matrix.lengths[axis];
}

typedef struct {
    Matrix matrix;
    size_t value_count; // over all axes
    bool *met;          // [value][value]
    size_t *values;     // [axis], of the row in hand
} Coverage;

// Counts the row's pairs that have not met yet, each value with itself included.
static size_t new_pairs(Coverage *coverage, size_t row, bool mark) {
    Matrix matrix = coverage->matrix;
    size_t count = 0;
    size_t first_value = 0;
    for (size_t axis = 0; axis < matrix.axis_count; axis++) {
        coverage->values[axis] = first_value + matrix_value(matrix, row, axis);
        first_value += matrix.lengths[axis];
        bool *met = coverage->met + coverage->values[axis] * coverage->value_count;
        for (size_t other = 0; other <= axis; other++) {
            count += !met[coverage->values[other]];
            met[coverage->values[other]] |= mark;
        }
    }
    return count;
}

bool *pairwise_sample(Matrix matrix, size_t block) {
    size_t rows = matrix_row_count(matrix);
    bool *chosen = NEW(bool, rows);
    Coverage coverage = {.matrix = matrix, .values = NEW(size_t, matrix.axis_count)};
    for (size_t axis = 0; axis < matrix.axis_count; axis++)
        coverage.value_count += matrix.lengths[axis];
    coverage.met = NEW(bool, coverage.value_count *coverage.value_count);
    for (;;) {
        size_t best = 0;
        size_t best_gain = 0;
        for (size_t row = 0; row < rows; row++) {
            size_t gain = block > 1 && row % block == 0 ? 0 : new_pairs(&coverage, row, false);
            if (gain > best_gain) {
                best = row;
                best_gain = gain;
            }
        }
        if (best_gain == 0)
            break;
        size_t first = best - best % block;
        chosen[best] = chosen[first] = true;
        new_pairs(&coverage, best, true);
        new_pairs(&coverage, first, true);
    }
    free(coverage.met);
    free(coverage.values);
    return chosen;
}
