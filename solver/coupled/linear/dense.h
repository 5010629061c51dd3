// Small dense matrices.
#pragma once

#include <stddef.h>

#include "solver/base/simd.h"

// In place, by Gauss and Jordan, without pivoting: the matrices here are positive definite, or are
// a cell's block with its pressure last. `stride` is the length of a stored row.
INLINE void invert(int size, int stride, double *matrix) {
    for (int pivot = 0; pivot < size; pivot++) {
        double *leading = matrix + (ptrdiff_t)pivot * stride;
        double scale = 1 / leading[pivot];
        leading[pivot] = 1;
        for (int column = 0; column < size; column++)
            leading[column] *= scale;
        for (int at = 0; at < size; at++) {
            if (at == pivot)
                continue;
            double *row = matrix + (ptrdiff_t)at * stride;
            double factor = row[pivot];
            row[pivot] = 0;
            for (int column = 0; column < size; column++)
                row[column] -= factor * leading[column];
        }
    }
}
