// The monomials of a cell's polynomial. They go by degree, so a lower degree is a prefix.
#pragma once

#include <stdint.h>

// Constant included.
#define TERM_COUNT(dimension, degree)                                                              \
    ((dimension) == 2 ? ((degree) + 1) * ((degree) + 2) / 2                                        \
                      : ((degree) + 1) * ((degree) + 2) * ((degree) + 3) / 6)

enum {
    SPACE = 3, // components of stored geometry; a 2D mesh has z = 0 and unit depth
    MAX_DEGREE = 6,
    MAX_TERMS = TERM_COUNT(3, MAX_DEGREE),
    MAX_STENCIL = 512, // members of any one stencil
};

// Place of x^i y^j z^k.
static inline int term_index(int dimension, int i, int j, int k) {
    return TERM_COUNT(dimension, i + j + k - 1) +
           (dimension == 2 ? j : TERM_COUNT(2, j + k - 1) + k);
}

static inline int term_exponent(int dimension, int term, int axis) {
    static const int8_t EXPONENTS[MAX_TERMS][SPACE] = {
        {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 2, 0},
        {0, 1, 1}, {0, 0, 2}, {3, 0, 0}, {2, 1, 0}, {2, 0, 1}, {1, 2, 0}, {1, 1, 1}, {1, 0, 2},
        {0, 3, 0}, {0, 2, 1}, {0, 1, 2}, {0, 0, 3}, {4, 0, 0}, {3, 1, 0}, {3, 0, 1}, {2, 2, 0},
        {2, 1, 1}, {2, 0, 2}, {1, 3, 0}, {1, 2, 1}, {1, 1, 2}, {1, 0, 3}, {0, 4, 0}, {0, 3, 1},
        {0, 2, 2}, {0, 1, 3}, {0, 0, 4}, {5, 0, 0}, {4, 1, 0}, {4, 0, 1}, {3, 2, 0}, {3, 1, 1},
        {3, 0, 2}, {2, 3, 0}, {2, 2, 1}, {2, 1, 2}, {2, 0, 3}, {1, 4, 0}, {1, 3, 1}, {1, 2, 2},
        {1, 1, 3}, {1, 0, 4}, {0, 5, 0}, {0, 4, 1}, {0, 3, 2}, {0, 2, 3}, {0, 1, 4}, {0, 0, 5},
        {6, 0, 0}, {5, 1, 0}, {5, 0, 1}, {4, 2, 0}, {4, 1, 1}, {4, 0, 2}, {3, 3, 0}, {3, 2, 1},
        {3, 1, 2}, {3, 0, 3}, {2, 4, 0}, {2, 3, 1}, {2, 2, 2}, {2, 1, 3}, {2, 0, 4}, {1, 5, 0},
        {1, 4, 1}, {1, 3, 2}, {1, 2, 3}, {1, 1, 4}, {1, 0, 5}, {0, 6, 0}, {0, 5, 1}, {0, 4, 2},
        {0, 3, 3}, {0, 2, 4}, {0, 1, 5}, {0, 0, 6}};
    if (dimension == 3)
        return EXPONENTS[term][axis];
    // The terms of the highest degree run through y and z as the 2D terms do through x and y.
    return axis < 2 ? EXPONENTS[TERM_COUNT(3, MAX_DEGREE - 1) + term][axis + 1] : 0;
}

// Place of a term times a power of `axis`, which may be negative.
static inline int term_raised(int dimension, int term, int axis, int power) {
    return term_index(dimension, term_exponent(dimension, term, 0) + (axis == 0 ? power : 0),
                      term_exponent(dimension, term, 1) + (axis == 1 ? power : 0),
                      term_exponent(dimension, term, 2) + (axis == 2 ? power : 0));
}

// An axis that a non-constant term contains.
static inline int term_axis(int dimension, int term) {
    return term_exponent(dimension, term, 0) ? 0 : term_exponent(dimension, term, 1) ? 1 : 2;
}

static inline int term_degree(int dimension, int term) {
    return term_exponent(dimension, term, 0) + term_exponent(dimension, term, 1) +
           term_exponent(dimension, term, 2);
}

// Whether the product of two terms has only even exponents.
static inline int terms_correlate(int dimension, int a, int b) {
    return ((term_exponent(dimension, a, 0) ^ term_exponent(dimension, b, 0)) |
            (term_exponent(dimension, a, 1) ^ term_exponent(dimension, b, 1)) |
            (term_exponent(dimension, a, 2) ^ term_exponent(dimension, b, 2))) %
               2 ==
           0;
}

// A symmetric 3 x 3 matrix is stored as its entries xx, yy, zz, xy, xz, yz.
enum { SYMMETRIC_ENTRIES = 6 };

static inline int symmetric_index(int row, int column) {
    return row == column ? row : 2 + row + column;
}
