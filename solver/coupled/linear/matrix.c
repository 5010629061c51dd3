#include "solver/coupled/linear/matrix.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

static_assert(_Generic((PetscScalar)0, double: 1, default: 0), "PETSc must be real and double");

// PETSc keeps each part's rows in turn, and each row's columns by global number.
static void find_places(Matrix *matrix) {
    const Pattern *pattern = matrix->pattern;
    matrix->places = NEW(local_index, pattern->entries + pattern->rows);
    local_index next[2] = {};
    for (local_index row = 0; row < pattern->rows; row++) {
        for (Part part = 0; part < PARTS; part++) {
            if (part == UPPER)
                matrix->places[pattern->entries + row] = next[0]++;
            FOR_EACH_ENTRY(entry, pattern, part, row) {
                matrix->places[entry] = next[part == GHOST]++;
            }
        }
    }
}

static void set_pattern(const Matrix *matrix) {
    const Pattern *pattern = matrix->pattern;
    PetscInt *starts = NEW(PetscInt, pattern->rows + 1);
    PetscInt *columns = NEW(PetscInt, pattern->entries + pattern->rows);
    for (local_index row = 0; row < pattern->rows; row++) {
        PetscInt count = starts[row];
        columns[count++] = pattern->first + row;
        for (Part part = 0; part < PARTS; part++) {
            FOR_EACH_ENTRY(entry, pattern, part, row) {
                local_index column = pattern->columns[entry];
                columns[count++] = part == GHOST ? pattern->numbers[column - pattern->rows]
                                                 : pattern->first + column;
            }
        }
        starts[row + 1] = count;
        PETSC(PetscSortInt(count - starts[row], columns + starts[row]));
    }
    // Each does nothing to the other's type.
    PETSC(MatSeqBAIJSetPreallocationCSR(matrix->whole, matrix->size, starts, columns, nullptr));
    PETSC(MatMPIBAIJSetPreallocationCSR(matrix->whole, matrix->size, starts, columns, nullptr));
    free(columns);
    free(starts);
}

Matrix matrix_create(const Pattern *pattern, int size) {
    Matrix matrix = {.pattern = pattern, .size = size};
    PetscInt rows = pattern->rows * size;
    PETSC(MatCreate(pattern->comm, &matrix.whole));
    PETSC(MatSetSizes(matrix.whole, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    PETSC(MatSetType(matrix.whole, MATBAIJ));
    set_pattern(&matrix);
    find_places(&matrix);
    return matrix;
}

// The parts are asked for each time, since a conversion replaces them.
void matrix_open(Matrix *matrix) {
    matrix->parts[0] = matrix->whole;
    if (comm_size(matrix->pattern->comm) > 1)
        PETSC(MatMPIBAIJGetSeqBAIJ(matrix->whole, &matrix->parts[0], &matrix->parts[1], nullptr));
    for (int part = 0; part < 2 && matrix->parts[part]; part++)
        PETSC(MatSeqBAIJGetArray(matrix->parts[part], &matrix->values[part]));
}

// PETSc learns of a change from an assembly, which here has nothing to move.
void matrix_close(Matrix *matrix) {
    for (int part = 0; part < 2 && matrix->parts[part]; part++)
        PETSC(MatSeqBAIJRestoreArray(matrix->parts[part], &matrix->values[part]));
    PETSC(MatAssemblyBegin(matrix->whole, MAT_FINAL_ASSEMBLY));
    PETSC(MatAssemblyEnd(matrix->whole, MAT_FINAL_ASSEMBLY));
}

void matrix_free(Matrix *matrix) {
    PETSC(MatDestroy(&matrix->whole));
    free(matrix->places);
}
