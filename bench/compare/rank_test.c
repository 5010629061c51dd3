#include "bench/compare/rank_test.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/base/quantile.h"

// The largest of i + j values belongs to the first sample with chance i / (i + j), and then makes
// j inversions. All terms are positive, so nothing cancels.
static void tabulate(RankTable *table, size_t m, size_t n) {
    size_t length = m * n / 2 + 1;
    double *chance = NEW(double, (n + 1) * length); // [j][inversions], for the current i
    for (size_t j = 0; j <= n; j++)
        chance[j * length] = 1;
    for (size_t i = 1; i <= m; i++)
        for (size_t j = 1; j <= n; j++) {
            double *row = chance + j * length;
            const double *shorter = row - length;
            for (size_t u = length; u-- > 0;)
                row[u] = ((u >= j ? (double)i * row[u - j] : 0) + (double)j * shorter[u]) /
                         (double)(i + j);
        }
    rank_table_free(table);
    *table = (RankTable){m, n, NEW(double, length)};
    for (size_t u = 0; u < length; u++)
        table->at_most[u] = (u ? table->at_most[u - 1] : 0) + chance[n * length + u];
    free(chance);
}

// For n <= m.
static double two_sided_chance(RankTable *table, size_t m, size_t n, size_t inversions) {
    if (2 * inversions >= m * n)
        return 1;
    if (m * n > MOST_EXACT_PAIRS) {
        double pairs = (double)(m * n);
        double deviation = sqrt(pairs * (double)(m + n + 1) / 12);
        return erfc((pairs / 2 - (double)inversions - 0.5) / deviation / M_SQRT2);
    }
    if (table->m != m || table->n != n)
        tabulate(table, m, n);
    return fmin(1, 2 * table->at_most[inversions]);
}

Shift rank_test(RankTable *table, Times a, Times b, double alpha) {
    size_t pairs = a.count * b.count;
    double *logs = NEW(double, pairs);
    size_t not_above = 0;
    size_t not_below = 0;
    for (size_t at = 0; at < pairs; at++) {
        logs[at] = log(b.values[at % b.count] / a.values[at / b.count]);
        not_above += logs[at] <= 0;
        not_below += logs[at] >= 0;
    }
    size_t m = a.count > b.count ? a.count : b.count;
    size_t n = a.count + b.count - m;
    Shift shift = {
        .ratio = exp(median(logs, pairs)),
        .high = INFINITY,
        .p_value = two_sided_chance(table, m, n, not_above < not_below ? not_above : not_below)};
    for (size_t cut = 0; 2 * cut < pairs && two_sided_chance(table, m, n, cut) <= alpha; cut++) {
        shift.low = exp(logs[cut]);
        shift.high = exp(logs[pairs - 1 - cut]);
    }
    free(logs);
    return shift;
}

size_t rank_test_fewest(double alpha) {
    size_t count = 1;
    // Of the (2 count choose count) orders, two keep the samples apart.
    for (double orders = 2; 2 / orders > alpha; count++)
        orders *= (double)(4 * count + 2) / (double)(count + 1);
    return count;
}

void rank_table_free(RankTable *table) {
    free(table->at_most);
    *table = (RankTable){};
}
