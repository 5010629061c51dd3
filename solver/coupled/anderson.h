// Anderson's (1965) acceleration of an iteration x -> g(x): the next x is the combination of the
// latest results whose change g(x) - x would be the smallest.
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "solver/case/coupled.h"

typedef struct {
    MPI_Comm comm;
    size_t length;
    int depth;
    int count;               // of steps since the start or anderson_forget
    double *change, *result; // [length] of the step before
    // [depth][length] differences between successive steps. They only steer, so floats will do.
    float *changes, *results;
    double products[DEEPEST_ACCELERATION][DEEPEST_ACCELERATION];
} Anderson;

Anderson anderson_create(MPI_Comm comm, size_t length, int depth);
// Collective. Replaces `result` by the next start. `change` is the step that led to it, with any
// weights.
void anderson_step(Anderson *anderson, const double *change, double *result);
void anderson_free(Anderson *anderson);

static inline void anderson_forget(Anderson *anderson) {
    anderson->count = 0;
}
