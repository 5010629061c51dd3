// `real` is a vector of LANES doubles, as wide as the processor's, or one double where
// LOCKSTEP_ONE_LANE is defined. Every operation is exactly rounded and works lane by lane, so a
// value has the same bits at any width.
#pragma once

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
// For large functions off the usual path: one copy keeps the build short.
#define OUTLINED static __attribute__((noinline, unused))
#define PRAGMA(text) _Pragma(#text)
// For loops with constant bounds, so that their indices fold and arrays stay in registers.
#ifdef LOCKSTEP_ROLLED
#define UNROLLED
#else
#define UNROLLED PRAGMA(GCC unroll 128)
#endif
#define NOT_UNROLLED PRAGMA(GCC unroll 1)
// At the top of a loop's body: stops the compiler from hoisting hundreds of loads out of the loop,
// only to spill them again.
#define FORGET_MEMORY() __asm__ volatile("" ::: "memory")

#if defined(LOCKSTEP_ONE_LANE)
#define LANES 1
#elif defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX__)
#define LANES 4
#else
#define LANES 2
#endif

#if LANES == 1

typedef double real;
typedef bool mask;
#define LANE(value, lane) (value)

INLINE real splat(double value) {
    return value;
}
INLINE real load(const double *values) {
    return *values;
}
INLINE real load_single(const float *values) {
    return *values;
}
INLINE void put(double *values, real value) {
    *values = value;
}
INLINE real choose(mask condition, real yes, real no) {
    return condition ? yes : no;
}
INLINE bool all_lanes(mask condition) {
    return condition;
}
INLINE real magnitude(real value) {
    return __builtin_fabs(value);
}

#else

typedef double real __attribute__((vector_size(8 * LANES)));
typedef int64_t mask __attribute__((vector_size(8 * LANES)));
typedef real UnalignedReal __attribute__((aligned(8), may_alias));
typedef float UnalignedSingles __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
#define LANE(value, lane) ((value)[lane])

INLINE real splat(double value) {
    return value - (real){};
}
INLINE real load(const double *values) {
    return *(const UnalignedReal *)values;
}
INLINE real load_single(const float *values) {
    return __builtin_convertvector(*(const UnalignedSingles *)values, real);
}
INLINE void put(double *values, real value) {
    *(UnalignedReal *)values = value;
}
INLINE real choose(mask condition, real yes, real no) {
    return (real)((condition & (mask)yes) | (~condition & (mask)no));
}
INLINE bool all_lanes(mask condition) {
    bool all = true;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        all &= condition[lane] != 0;
    return all;
}
INLINE real magnitude(real value) {
    return (real)((mask)value & INT64_MAX);
}

#endif

// gcc does not reliably turn the lane loops below into one instruction, so x86 names it.
#if LANES == 8 || (LANES == 4 && defined(__FMA__))
#include <immintrin.h>
#endif

// a * b + c, rounded once.
INLINE real fused(real a, real b, real c) {
#if LANES == 8
    return _mm512_fmadd_pd(a, b, c);
#elif LANES == 4 && defined(__FMA__)
    return _mm256_fmadd_pd(a, b, c);
#else
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        LANE(c, lane) = __builtin_fma(LANE(a, lane), LANE(b, lane), LANE(c, lane));
    return c;
#endif
}

INLINE real root(real value) {
#if LANES == 8
    return _mm512_sqrt_pd(value);
#elif LANES == 4 && defined(__FMA__)
    return _mm256_sqrt_pd(value);
#else
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        LANE(value, lane) = __builtin_sqrt(LANE(value, lane));
    return value;
#endif
}

INLINE mask every_lane(bool value) {
    return splat(value) > 0;
}
INLINE bool any_lane(mask condition) {
    return !all_lanes(choose(condition, splat(0), splat(1)) > 0);
}

// Not fmin and fmax, which may return either zero.
INLINE real smaller(real a, real b) {
    return choose(a < b, a, b);
}
INLINE real larger(real a, real b) {
    return choose(a > b, a, b);
}

INLINE real dot(const real *a, const real *b, int count) {
    real sum = a[0] * b[0];
    UNROLLED
    for (int i = 1; i < count; i++)
        sum = fused(a[i], b[i], sum);
    return sum;
}

// Swaps rows and lanes of a square tile, by exchanging ever smaller blocks.
INLINE void transpose(real tile[LANES]) {
#define EXCHANGE(distance, low, high)                                                              \
    UNROLLED                                                                                       \
    for (int pair = 0; pair < LANES / 2; pair++) {                                                 \
        int row = pair / (distance) * 2 * (distance) + pair % (distance);                          \
        real first = tile[row];                                                                    \
        real second = tile[row + (distance)];                                                      \
        tile[row] = __builtin_shufflevector(first, second, LIST low);                              \
        tile[row + (distance)] = __builtin_shufflevector(first, second, LIST high);                \
    }
#define LIST(...) __VA_ARGS__
#if LANES == 8
    EXCHANGE(4, (0, 1, 2, 3, 8, 9, 10, 11), (4, 5, 6, 7, 12, 13, 14, 15))
    EXCHANGE(2, (0, 1, 8, 9, 4, 5, 12, 13), (2, 3, 10, 11, 6, 7, 14, 15))
    EXCHANGE(1, (0, 8, 2, 10, 4, 12, 6, 14), (1, 9, 3, 11, 5, 13, 7, 15))
#elif LANES == 4
    EXCHANGE(2, (0, 1, 4, 5), (2, 3, 6, 7))
    EXCHANGE(1, (0, 4, 2, 6), (1, 5, 3, 7))
#elif LANES == 2
    EXCHANGE(1, (0, 2), (1, 3))
#else
    (void)tile;
#endif
#undef LIST
#undef EXCHANGE
}

// A record is a row of doubles that belongs to one cell or face. Rows are read and written in whole
// tiles, so each needs room for PADDED(count). With one lane they are aligned for loads of two.
enum { ROW_TILE = LANES > 1 ? LANES : 2 };
#define PADDED(count) (((count) + ROW_TILE - 1) / ROW_TILE * ROW_TILE)

typedef struct {
    double *of_lane[LANES];
} Rows;

// values[i] gets entry first + i of every lane's row.
INLINE void gather(Rows rows, int first, int count, real *values) {
    for (int start = 0; start < count; start += LANES) {
        real tile[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            tile[lane] = load(rows.of_lane[lane] + first + start);
        transpose(tile);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (start + i < count)
                values[start + i] = tile[i];
    }
}

INLINE void scatter(Rows rows, int first, int count, const real *values) {
    for (int start = 0; start < count; start += LANES) {
        real tile[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            tile[i] = start + i < count ? values[start + i] : splat(0);
        transpose(tile);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            put(rows.of_lane[lane] + first + start, tile[lane]);
    }
}

// The first `count` entries of the rows, for reading: in place with one lane, else in `buffer`.
INLINE const real *gathered(Rows rows, int count, real *buffer) {
#if LANES == 1
    (void)count;
    (void)buffer;
    return __builtin_assume_aligned(rows.of_lane[0], ROW_TILE * sizeof(double));
#else
    gather(rows, 0, count, buffer);
    return buffer;
#endif
}
