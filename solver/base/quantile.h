// Order statistics.
#pragma once

#include <stddef.h>

void sort_numbers(double *numbers, size_t count);

// Of at least one sorted number, interpolated: `part` is 0 for the least and 1 for the greatest.
double quantile(const double *sorted, size_t count, double part);

// Sorts the numbers. Not a number if there are none.
double median(double *numbers, size_t count);
