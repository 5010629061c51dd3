// The two passes of an order-independent sum. Maxima and integer sums are exact in any order, so
// each work item adds its share of one quantity to the total atomically.
#include "solver/kernels/sum.h"

#include "solver/kernels/shares.h"

void raise_largest(int quantities, local_index count, const double *values, PartialSums *sums) {
    int shares = share_count(count);
    int items = quantities * shares;
    IN_PARALLEL(values, sums)
    for (int item = 0; item < items; item++) {
        Share share = share_of(item, shares, count);
        int64_t largest = 0;
        for (int64_t at = share.first; at < share.end; at += share.stride) {
            int64_t bits = 0;
            __builtin_memcpy(&bits, values + at, sizeof bits);
            bits &= INT64_MAX;
            largest = bits > largest ? bits : largest;
        }
        int64_t *total = &sums->largest[item / shares];
#pragma omp atomic compare
        if (*total < largest) {
            *total = largest;
        }
    }
}

// Removes the integer part, exactly, and moves the next limb into its place.
INLINE int64_t take_limb(double *value) {
    int64_t limb = (int64_t)*value;
    *value = (*value - (double)limb) * (1 << LIMB_BITS);
    return limb;
}

void add_limbs(int quantities, local_index count, const double *values, PartialSums *sums) {
    int shares = share_count(count);
    int items = quantities * shares;
    IN_PARALLEL(values, sums)
    for (int item = 0; item < items; item++) {
        Share share = share_of(item, shares, count);
        double scale = sums->scale[item / shares];
        int64_t limbs[LIMBS] = {};
        for (int64_t at = share.first; scale > 0 && at < share.end; at += share.stride) {
            double value = values[at] * scale;
            for (int limb = 0; limb < LIMBS; limb++)
                limbs[limb] += take_limb(&value);
        }
        int64_t *totals = sums->limbs[item / shares];
        for (int limb = 0; limb < LIMBS; limb++) {
#pragma omp atomic update
            totals[limb] += limbs[limb];
        }
    }
}
