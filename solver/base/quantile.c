#include "solver/base/quantile.h"

#include <math.h>
#include <stdlib.h>

static int order_numbers(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

void sort_numbers(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, order_numbers);
}

double quantile(const double *sorted, size_t count, double part) {
    double place = part * (double)(count - 1);
    size_t below = (size_t)place;
    double beyond = place - (double)below;
    return beyond > 0 ? sorted[below] + beyond * (sorted[below + 1] - sorted[below])
                      : sorted[below];
}

double median(double *numbers, size_t count) {
    if (count == 0)
        return NAN;
    sort_numbers(numbers, count);
    return quantile(numbers, count, 0.5);
}
