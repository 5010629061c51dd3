// Joins a pattern's rows into the rows of a coarser one, by pairing strongly coupled ones again and
// again. No aggregate spans two ranks.
#pragma once

#include "solver/coupled/linear/pattern.h"

typedef struct {
    Pattern pattern;
    double *strengths;     // [entries]
    local_index *row_of;   // [rows of the finer pattern]
    local_index *entry_of; // [its entries]; NO_ENTRY within an aggregate
} Aggregates;

// Collective. `strengths` is [entries]. An aggregate has about 2^rounds rows.
Aggregates aggregates_create(const Pattern *fine, const double *strengths, int rounds);
void aggregates_free(Aggregates *aggregates);
