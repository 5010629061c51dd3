// A CSV file that grows by a row as the run goes on. Only rank 0 writes; all calls are collective.
#pragma once

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#include "solver/base/error.h"

typedef struct {
    MPI_Comm comm;
    char *path; // null while it is not open
    FILE *file;
} RowFile;

// `columns` is the header, without its newline.
bool rows_open(RowFile *rows, MPI_Comm comm, const char *folder, const char *name,
               const char *columns, Error *error);
// Rows reach the file at once, so that a running job can be plotted.
void rows_add(RowFile *rows, int64_t label, int count, const double *values);
// Reports any write that failed. Also needed after a failed rows_open.
bool rows_close(RowFile *rows, Error *error);

// Ends a row with the values, each after a comma and with all its digits.
void row_finish(FILE *stream, int count, const double *values);
