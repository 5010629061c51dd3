#include "solver/coupled/linear/aggregates.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/mesh/numbering.h"

// Strengths this close are equal, so that rounding does not scatter the pairs of a regular mesh.
static constexpr double TIE = 1.001;
// A row is not paired across a coupling below this share of its strongest.
static constexpr double WEAK = 0.25;

// Its strongest free neighbour or, if none is strong, its strongest of all; the row itself if it
// has none.
static local_index choose_partner(const Pattern *pattern, const double *strengths,
                                  const local_index *row_of, local_index row) {
    local_index best[2] = {row, row}; // taken, and free
    double most[2] = {};
    for (Part part = LOWER; part <= UPPER; part++) {
        FOR_EACH_ENTRY(entry, pattern, part, row) {
            bool is_free = row_of[pattern->columns[entry]] == NO_ENTRY;
            if (strengths[entry] > TIE * most[is_free]) {
                most[is_free] = strengths[entry];
                best[is_free] = pattern->columns[entry];
            }
        }
    }
    return best[most[1] >= WEAK * most[0]];
}

// Returns the number of pairs. A row that is left over joins a neighbour's, but only one does.
static local_index pair_rows(const Pattern *pattern, const double *strengths, local_index *row_of) {
    bool *joined = NEW(bool, pattern->rows);
    for (local_index row = 0; row < pattern->rows; row++)
        row_of[row] = NO_ENTRY;
    local_index count = 0;
    for (local_index row = 0; row < pattern->rows; row++) {
        if (row_of[row] != NO_ENTRY)
            continue;
        local_index partner = choose_partner(pattern, strengths, row_of, row);
        if (row_of[partner] == NO_ENTRY)
            row_of[row] = row_of[partner] = count++;
        else if (joined[row_of[partner]])
            row_of[row] = count++;
        else
            joined[row_of[row] = row_of[partner]] = true;
    }
    free(joined);
    return count;
}

// Extends row_of to the ghosts, and returns the global numbers of their aggregates.
static PetscInt *join_ghosts(const Pattern *fine, local_index rows, local_index *row_of,
                             local_index *ghosts) {
    PetscInt end = 0;
    MPI_Scan(&(PetscInt){rows}, &end, 1, MPIU_INT, MPI_SUM, fine->comm);
    PetscInt *numbers = NEW(PetscInt, fine->rows + fine->ghosts);
    for (local_index row = 0; row < fine->rows; row++)
        numbers[row] = end - rows + row_of[row];
    pattern_update_ghosts(fine, MPIU_INT, sizeof *numbers, numbers);
    Numbering distinct = {.key_words = 1};
    for (local_index ghost = fine->rows; ghost < fine->rows + fine->ghosts; ghost++)
        row_of[ghost] = rows + numbering_add(&distinct, &(int64_t){numbers[ghost]});
    free(numbers);
    *ghosts = (local_index)distinct.count;
    numbers = NEW(PetscInt, *ghosts);
    for (local_index ghost = 0; ghost < *ghosts; ghost++)
        numbers[ghost] = (PetscInt)distinct.keys[ghost];
    numbering_free(&distinct);
    return numbers;
}

static Aggregates make_pairs(const Pattern *fine, const double *strengths) {
    Aggregates pairs = {.row_of = NEW(local_index, fine->rows + fine->ghosts),
                        .entry_of = NEW(local_index, fine->entries)};
    local_index rows = pair_rows(fine, strengths, pairs.row_of);
    local_index ghosts = 0;
    PetscInt *numbers = join_ghosts(fine, rows, pairs.row_of, &ghosts);
    Coupling *couplings = NEW(Coupling, fine->entries);
    for (Part part = 0; part < PARTS; part++) {
        for (local_index row = 0; row < fine->rows; row++) {
            FOR_EACH_ENTRY(entry, fine, part, row) {
                couplings[entry] =
                    (Coupling){pairs.row_of[row], pairs.row_of[fine->columns[entry]]};
            }
        }
    }
    pairs.pattern = pattern_create(fine->comm, rows, ghosts, numbers, (size_t)fine->entries,
                                   couplings, pairs.entry_of);
    free(couplings);
    pairs.strengths = NEW(double, pairs.pattern.entries);
    for (local_index entry = 0; entry < fine->entries; entry++)
        if (pairs.entry_of[entry] != NO_ENTRY)
            pairs.strengths[pairs.entry_of[entry]] += strengths[entry];
    return pairs;
}

Aggregates aggregates_create(const Pattern *fine, const double *strengths, int rounds) {
    Aggregates whole = make_pairs(fine, strengths);
    for (int round = 1; round < rounds; round++) {
        Aggregates next = make_pairs(&whole.pattern, whole.strengths);
        for (local_index row = 0; row < fine->rows; row++)
            whole.row_of[row] = next.row_of[whole.row_of[row]];
        for (local_index entry = 0; entry < fine->entries; entry++)
            if (whole.entry_of[entry] != NO_ENTRY)
                whole.entry_of[entry] = next.entry_of[whole.entry_of[entry]];
        Aggregates spent = {whole.pattern, whole.strengths, next.row_of, next.entry_of};
        whole.pattern = next.pattern;
        whole.strengths = next.strengths;
        aggregates_free(&spent);
    }
    return whole;
}

void aggregates_free(Aggregates *aggregates) {
    pattern_free(&aggregates->pattern);
    free(aggregates->strengths);
    free(aggregates->row_of);
    free(aggregates->entry_of);
}
