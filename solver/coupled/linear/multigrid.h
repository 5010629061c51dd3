// Monolithic multigrid for blocks of 3 or 4: fixed aggregates, piecewise constant transfer, and a
// damped incomplete factorisation to smooth. It is only a preconditioner, so it works in single
// precision, which halves the bytes and makes a block's column one vector.
#pragma once

#include "solver/coupled/linear/matrix.h"

typedef struct Multigrid Multigrid;

// All are collective. `strengths` is [entries], and decides the aggregates.
Multigrid *multigrid_create(const Pattern *pattern, const double *strengths, int size);
// The matrix must be open.
void multigrid_update(Multigrid *multigrid, const Matrix *matrix);
// One cycle from zero. Both are [rows][size].
void multigrid_apply(Multigrid *multigrid, const double *right, double *solution);
void multigrid_free(Multigrid *multigrid);
