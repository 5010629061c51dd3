// Which of a rank's rows are coupled to which: the pattern of a matrix, without its diagonal.
// Columns are the rank's own rows and then ghosts. The pattern is symmetric.
#pragma once

#include <petscsf.h>

#include "solver/base/index.h"

// PETSc's calls fail only on a fault of the program or of the user's options, and it explains both.
#define PETSC(call) PetscCallAbort(PETSC_COMM_WORLD, call)

// Entries are listed by part, then by row, then by the column's global number.
typedef enum { LOWER, UPPER, GHOST, PARTS } Part;
enum { NO_ENTRY = -1 };

typedef struct {
    MPI_Comm comm;
    local_index rows, ghosts, entries;
    local_index *start[PARTS]; // [rows + 1]
    local_index *columns;      // [entries]
    PetscInt first;            // the global number of row 0
    PetscInt *numbers;         // [ghosts] global
    PetscSF forest;            // from rows to their ghosts on other ranks
} Pattern;

typedef struct {
    local_index row, column;
} Coupling;

// Collective. Takes over `numbers`. Couplings may repeat. entry_of[count] gets each one's entry, or
// NO_ENTRY if it is on the diagonal or in a ghost's row.
Pattern pattern_create(MPI_Comm comm, local_index rows, local_index ghosts, PetscInt *numbers,
                       size_t count, const Coupling *couplings, local_index *entry_of);
// Collective. `values` is [rows + ghosts], of `type` and `size`.
void pattern_update_ghosts(const Pattern *pattern, MPI_Datatype type, size_t size, void *values);
void pattern_free(Pattern *pattern);

#define FOR_EACH_ENTRY(entry, pattern, part, row)                                                  \
    for (local_index(entry) = (pattern)->start[part][row],                                         \
        end_ = (pattern)->start[part][(row) + 1];                                                  \
         (entry) < end_; (entry)++)
