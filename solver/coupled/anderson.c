#include "solver/coupled/anderson.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/coupled/linear/dense.h"

enum { RUN = 1024, STRANDS = 16 }; // values that stay in cache; sums that fill the vector units

#define RIDGE 1e-6 // keeps nearly dependent steps from being given huge weights

Anderson anderson_create(MPI_Comm comm, size_t length, int depth) {
    return (Anderson){.comm = comm,
                      .length = length,
                      .depth = depth,
                      .change = NEW(double, length),
                      .result = NEW(double, length),
                      .changes = NEW(float, (size_t)depth *length),
                      .results = NEW(float, (size_t)depth *length)};
}

void anderson_free(Anderson *anderson) {
    free(anderson->change);
    free(anderson->result);
    free(anderson->changes);
    free(anderson->results);
}

// Adds the products of one stored difference with the latest and with the change.
static void add_products(const float *stored, const float *latest, const double *change,
                         size_t count, double sums[2]) {
    double strands[2][STRANDS] = {};
    size_t whole = count / STRANDS * STRANDS;
    for (size_t first = 0; first < whole; first += STRANDS) {
        for (size_t at = 0; at < STRANDS; at++) {
            strands[0][at] += (double)stored[first + at] * latest[first + at];
            strands[1][at] += stored[first + at] * change[first + at];
        }
    }
    for (size_t at = 0; at < STRANDS; at++) {
        size_t rest = whole + at;
        sums[0] += strands[0][at] + (rest < count ? (double)stored[rest] * latest[rest] : 0);
        sums[1] += strands[1][at] + (rest < count ? stored[rest] * change[rest] : 0);
    }
}

// By the normal equations, kept from being singular.
static void find_weights(const Anderson *anderson, int used, double sums[][2], double *weights) {
    double inverse[DEEPEST_ACCELERATION][DEEPEST_ACCELERATION];
    for (int row = 0; row < used; row++) {
        for (int column = 0; column < used; column++)
            inverse[row][column] = anderson->products[row][column];
        inverse[row][row] = inverse[row][row] * (1 + RIDGE) + __DBL_MIN__;
    }
    invert(used, DEEPEST_ACCELERATION, (double *)inverse);
    for (int row = 0; row < used; row++) {
        weights[row] = 0;
        for (int column = 0; column < used; column++)
            weights[row] += inverse[row][column] * sums[column][1];
    }
}

void anderson_step(Anderson *anderson, const double *change, double *result) {
    if (anderson->depth == 0)
        return;
    size_t length = anderson->length;
    int used = anderson->count < anderson->depth ? anderson->count : anderson->depth;
    int latest = (anderson->count++ + anderson->depth - 1) % anderson->depth;
    float *changes = anderson->changes + (size_t)latest * length;
    float *results = anderson->results + (size_t)latest * length;
    double sums[DEEPEST_ACCELERATION][2] = {};
    for (size_t first = 0; first < length; first += RUN) {
        size_t count = length - first < RUN ? length - first : RUN;
        for (size_t at = first; at < first + count; at++) {
            changes[at] = (float)(change[at] - anderson->change[at]);
            results[at] = (float)(result[at] - anderson->result[at]);
            anderson->change[at] = change[at];
            anderson->result[at] = result[at];
        }
        for (int other = 0; other < used; other++)
            add_products(anderson->changes + (size_t)other * length + first, changes + first,
                         anderson->change + first, count, sums[other]);
    }
    MPI_Allreduce(MPI_IN_PLACE, sums, 2 * used, MPI_DOUBLE, MPI_SUM, anderson->comm);
    for (int other = 0; other < used; other++)
        anderson->products[latest][other] = anderson->products[other][latest] = sums[other][0];
    double weights[DEEPEST_ACCELERATION];
    find_weights(anderson, used, sums, weights);
    for (size_t first = 0; first < length; first += RUN) {
        size_t end = length - first < RUN ? length : first + RUN;
        for (int other = 0; other < used; other++)
            for (size_t at = first; at < end; at++)
                result[at] -= weights[other] * anderson->results[(size_t)other * length + at];
    }
}
