// Sums that do not depend on the order of their terms: each is cut into integer limbs of LIMB_BITS
// after multiplying by a power of two that brings all below 2^LIMB_BITS.
#pragma once

#include "solver/base/index.h"

enum { LIMBS = 3, LIMB_BITS = 30, SUMS_AT_ONCE = 32 };

typedef struct {
    int64_t largest[SUMS_AT_ONCE]; // the bits of the largest magnitude; a NaN's exceed infinity's
    double scale[SUMS_AT_ONCE];    // NaN leaves that sum out
    int64_t limbs[SUMS_AT_ONCE][LIMBS];
} PartialSums;

// One launch each. `values` is [quantities][count]; it and `sums` are in device memory.
void raise_largest(int quantities, local_index count, const double *values, PartialSums *sums);
void add_limbs(int quantities, local_index count, const double *values, PartialSums *sums);
