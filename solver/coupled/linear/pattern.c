#include "solver/coupled/linear/pattern.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

typedef struct {
    int64_t key; // orders a row's columns
    size_t coupling;
} Listed;

static bool is_entry(const Pattern *pattern, Coupling coupling) {
    return coupling.row < pattern->rows && coupling.row != coupling.column;
}

static Part part_of(const Pattern *pattern, Coupling coupling) {
    return coupling.column >= pattern->rows ? GHOST
           : coupling.column < coupling.row ? LOWER
                                            : UPPER;
}

// Rows are short, so each is kept sorted as it grows. `ends` is [PARTS * rows], and zero on entry.
static Listed *sort_couplings(const Pattern *pattern, size_t count, const Coupling *couplings,
                              size_t *ends) {
    size_t runs = PARTS * (size_t)pattern->rows;
    size_t *starts = NEW(size_t, runs + 1);
    for (size_t at = 0; at < count; at++)
        if (is_entry(pattern, couplings[at]))
            starts[part_of(pattern, couplings[at]) * (size_t)pattern->rows +
                   (size_t)couplings[at].row + 1]++;
    for (size_t run = 0; run < runs; run++)
        starts[run + 1] += ends[run] = starts[run];
    Listed *listed = NEW(Listed, starts[runs]);
    for (size_t at = 0; at < count; at++) {
        if (!is_entry(pattern, couplings[at]))
            continue;
        local_index column = couplings[at].column;
        Listed item = {column < pattern->rows ? column : pattern->numbers[column - pattern->rows],
                       at};
        size_t run =
            part_of(pattern, couplings[at]) * (size_t)pattern->rows + (size_t)couplings[at].row;
        size_t place = ends[run]++;
        for (; place > starts[run] && listed[place - 1].key > item.key; place--)
            listed[place] = listed[place - 1];
        listed[place] = item;
    }
    free(starts);
    return listed;
}

static void plant_forest(Pattern *pattern) {
    PetscLayout layout = nullptr;
    PETSC(PetscLayoutCreateFromSizes(pattern->comm, pattern->rows, PETSC_DECIDE, 1, &layout));
    PETSC(PetscLayoutGetRange(layout, &pattern->first, nullptr));
    PETSC(PetscSFCreate(pattern->comm, &pattern->forest));
    PETSC(PetscSFSetGraphLayout(pattern->forest, layout, pattern->ghosts, nullptr,
                                PETSC_COPY_VALUES, pattern->numbers));
    PETSC(PetscSFSetUp(pattern->forest));
    PETSC(PetscLayoutDestroy(&layout));
}

Pattern pattern_create(MPI_Comm comm, local_index rows, local_index ghosts, PetscInt *numbers,
                       size_t count, const Coupling *couplings, local_index *entry_of) {
    Pattern pattern = {.comm = comm, .rows = rows, .ghosts = ghosts, .numbers = numbers};
    size_t *ends = NEW(size_t, PARTS *(size_t)rows);
    Listed *listed = sort_couplings(&pattern, count, couplings, ends);
    pattern.columns = NEW(local_index, count);
    for (size_t at = 0; at < count; at++)
        entry_of[at] = NO_ENTRY;
    size_t at = 0;
    for (Part part = 0; part < PARTS; part++) {
        pattern.start[part] = NEW(local_index, rows + 1);
        pattern.start[part][0] = pattern.entries;
        for (local_index row = 0; row < rows; row++) {
            for (size_t first = at; at < ends[part * (size_t)rows + (size_t)row]; at++) {
                if (at == first || listed[at].key != listed[at - 1].key)
                    pattern.columns[pattern.entries++] = couplings[listed[at].coupling].column;
                entry_of[listed[at].coupling] = pattern.entries - 1;
            }
            pattern.start[part][row + 1] = pattern.entries;
        }
    }
    free(listed);
    free(ends);
    plant_forest(&pattern);
    return pattern;
}

// A rank without ghosts takes part too: PETSc hands out its message tags in step.
void pattern_update_ghosts(const Pattern *pattern, MPI_Datatype type, size_t size, void *values) {
    if (comm_size(pattern->comm) == 1)
        return;
    void *ghosts = (char *)values + (size_t)pattern->rows * size;
    PETSC(PetscSFBcastBegin(pattern->forest, type, values, ghosts, MPI_REPLACE));
    PETSC(PetscSFBcastEnd(pattern->forest, type, values, ghosts, MPI_REPLACE));
}

void pattern_free(Pattern *pattern) {
    for (Part part = 0; part < PARTS; part++)
        free(pattern->start[part]);
    free(pattern->columns);
    free(pattern->numbers);
    PETSC(PetscSFDestroy(&pattern->forest));
}
