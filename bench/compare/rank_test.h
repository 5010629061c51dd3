// Whether one sample of times lies above another, and by what factor: the two-sided rank-sum test
// of Wilcoxon, Mann and Whitney, with the estimate and interval of Hodges and Lehmann. Neither
// assumes a distribution, and a few wild values move neither.
#pragma once

#include <stddef.h>

typedef struct {
    double *values; // all above zero
    size_t count;
} Times;

typedef struct {
    double ratio;     // b over a: the median of the ratios of all pairs
    double low, high; // 0 and infinity if the samples are too small for that confidence
    double p_value;   // at most `alpha` exactly when the interval leaves out 1
} Shift;

// The test is exact up to this many pairs. Beyond, the normal approximation takes over.
enum { MOST_EXACT_PAIRS = 2500 };

// Keeps the distribution of the last sizes tested. Start it as zeros.
typedef struct {
    size_t m, n;
    double *at_most; // [m n / 2 + 1] chance of at most that many inversions, with no shift
} RankTable;

// Neither sample is empty. The interval's confidence is at least 1 - alpha. Ties count against a
// shift.
Shift rank_test(RankTable *table, Times a, Times b, double alpha);

// The fewest values on each side that can give a p-value of `alpha`.
size_t rank_test_fewest(double alpha);

void rank_table_free(RankTable *table);
