// A PETSc block matrix with exactly one pattern, which is filled in place.
#pragma once

#include <petscmat.h>

#include "solver/coupled/linear/pattern.h"

typedef struct {
    const Pattern *pattern;
    int size; // of a block
    Mat whole;
    Mat parts[2];        // of the rank's own columns, and of the ghosts; the latter may be null
    local_index *places; // [entries + rows] each entry's block within its part; then the diagonal's
    double *values[2];   // while it is open
} Matrix;

// All are collective.
Matrix matrix_create(const Pattern *pattern, int size);
void matrix_open(Matrix *matrix);
void matrix_close(Matrix *matrix);
void matrix_free(Matrix *matrix);

// Blocks are stored by column: [size][size], of which the last index is the row.
static inline double *matrix_diagonal(const Matrix *matrix, local_index row) {
    size_t place = (size_t)matrix->places[matrix->pattern->entries + row];
    return matrix->values[0] + place * (size_t)(matrix->size * matrix->size);
}

static inline double *matrix_block(const Matrix *matrix, local_index entry) {
    return matrix->values[entry >= matrix->pattern->start[GHOST][0]] +
           (size_t)matrix->places[entry] * (size_t)(matrix->size * matrix->size);
}

// Of a coupling whose row is the rank's own.
static inline double *matrix_coupling(const Matrix *matrix, local_index row, local_index entry) {
    return entry == NO_ENTRY ? matrix_diagonal(matrix, row) : matrix_block(matrix, entry);
}
