// Evaluates a cell's polynomials, of the DIMENSION and DEGREE that this file is being compiled for.
#pragma once

#include "solver/kernels/loops.h"
#include "solver/kernels/rows.h"

enum {
    TERMS = TERM_COUNT(DIMENSION, DEGREE),
    UNKNOWNS = TERMS - 1,
    COEFFICIENTS = VARIABLES * TERMS
};

#define HAS_USUAL_KERNELS (DEGREE <= HIGHEST_USUAL_DEGREE)

INLINE Rows polynomial_rows(const Layout *layout, int sheet, const local_index *cells) {
    return cell_rows(layout, RECORD_POLYNOMIAL, COEFFICIENTS, sheet, cells);
}

INLINE void prefetch_polynomial(const Layout *layout, local_index cell) {
    prefetch_bytes(cell_record(layout, RECORD_POLYNOMIAL, COEFFICIENTS, 0, cell),
                   COEFFICIENTS * sizeof(double));
}

INLINE int polynomial_sheets(const Store *store) {
    return store->sizes.flow_sheets + store->sizes.scalar_sheets;
}

// One step of Horner's rule along `axis`: takes in the next lower coefficient, itself a polynomial
// in the later axes. Both are a value and its slopes; `step` counts from 0 at the highest power.
typedef struct {
    real value, slope[DIMENSION];
} Trace;

INLINE void horner_step(Trace *sum, const Trace *next, real x, int axis, int step, bool slopes) {
    if (slopes) {
        // The highest coefficient is a constant, with no slope to carry.
        UNROLLED
        for (int later = axis + 1; later < DIMENSION; later++)
            if (step > 0)
                sum->slope[later] = step == 1 ? next->slope[later]
                                              : fused(sum->slope[later], x, next->slope[later]);
        if (step > 0)
            sum->slope[axis] = step == 1 ? sum->value : fused(sum->slope[axis], x, sum->value);
    }
    sum->value = step == 0 ? next->value : fused(sum->value, x, next->value);
}

// The polynomial in the last axis that multiplies x^i y^j, or x^i in 2D.
INLINE Trace along_last_axis(const real *coefficients, real x, int i, int j, bool slopes) {
    Trace sum = {};
    UNROLLED
    for (int step = 0; step <= DEGREE; step++) {
        int power = DEGREE - i - j - step;
        if (power < 0)
            continue;
        Trace term = {.value = coefficients[DIMENSION == 2 ? term_index(2, i, power, 0)
                                                           : term_index(3, i, j, power)]};
        horner_step(&sum, &term, x, DIMENSION - 1, step, slopes);
    }
    return sum;
}

// `coefficients` is [TERMS], and `at` is in the cell's frame, as are the slopes.
INLINE Trace evaluate(const real *coefficients, const real at[DIMENSION], bool slopes) {
    Trace sum = {};
    UNROLLED
    for (int x_step = 0; x_step <= DEGREE; x_step++) {
        int i = DEGREE - x_step;
        Trace factor = {};
        if (DIMENSION == 2)
            factor = along_last_axis(coefficients, at[1], i, 0, slopes);
        UNROLLED
        for (int y_step = 0; DIMENSION == 3 && y_step <= DEGREE; y_step++) {
            if (y_step > x_step)
                continue;
            Trace in_z =
                along_last_axis(coefficients, at[DIMENSION - 1], i, x_step - y_step, slopes);
            horner_step(&factor, &in_z, at[1], 1, y_step, slopes);
        }
        horner_step(&sum, &factor, at[0], 0, x_step, slopes);
    }
    return sum;
}

OUTLINED void evaluate_outlined(const real *coefficients, const real at[DIMENSION], bool slopes,
                                Trace *trace) {
    if (slopes)
        *trace = evaluate(coefficients, at, true);
    else
        *trace = evaluate(coefficients, at, false);
}

// A cell's polynomials and frame, ready to evaluate.
typedef struct {
    const real *coefficients; // [VARIABLES][TERMS]
    const real *frame;        // [SYMMETRIC_ENTRIES]
} CellPolynomial;

typedef struct {
    real coefficients[LANES > 1 ? COEFFICIENTS : 1], frame[SYMMETRIC_ENTRIES];
} PolynomialBuffer;

// `sheets` is [LANES] and interleaved like `cells`, or null for sheet 0.
INLINE CellPolynomial fetch_polynomial(const Layout *layout, const local_index *cells,
                                       const local_index *sheets, PolynomialBuffer *buffer) {
    Rows rows;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows.of_lane[lane] = cell_record(layout, RECORD_POLYNOMIAL, COEFFICIENTS,
                                         sheets ? sheets[lane] : 0, cells[lane]);
    return (CellPolynomial){gathered(rows, COEFFICIENTS, buffer->coefficients),
                            gathered(cell_rows(layout, RECORD_FRAME, SYMMETRIC_ENTRIES, 0, cells),
                                     SYMMETRIC_ENTRIES, buffer->frame)};
}

// `position` is taken from the centroid.
INLINE void state_at(const Gas *gas, CellPolynomial cell, const real position[DIMENSION],
                     bool gradients, bool usual, PointState *state) {
    real at[DIMENSION];
    transform(DIMENSION, cell.frame, position, at);
    real conserved[VARIABLES];
    real slopes[VARIABLES][DIMENSION];
    UNROLLED
    for (int variable = 0; variable < VARIABLES; variable++) {
        const real *coefficients = cell.coefficients + (ptrdiff_t)variable * TERMS;
        Trace trace;
        if (usual)
            trace = evaluate(coefficients, at, gradients);
        else
            evaluate_outlined(coefficients, at, gradients, &trace);
        conserved[variable] = trace.value;
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            slopes[variable][axis] = trace.slope[axis];
    }
    set_state(gas, conserved, 1 / conserved[DENSITY], state);
    if (!gradients)
        return;
    set_gradients(gas, slopes, state);
    UNROLLED
    for (int i = 0; i <= DIMENSION; i++) {
        real in_frame[DIMENSION];
        UNROLLED
        for (int axis = 0; axis < DIMENSION; axis++)
            in_frame[axis] = state->gradient[i][axis];
        transform(DIMENSION, cell.frame, in_frame, state->gradient[i]);
    }
}

// Sets the constant term so that the polynomial has this mean, and returns how far it can stray
// from that at a face point.
INLINE real complete(const Layout *layout, Item item, real mean, real coefficients[TERMS]) {
    const double *basis_mean = CELL_PART(const double, layout, item, PART_BASIS_MEAN);
    const float *basis_reach = CELL_PART(const float, layout, item, PART_BASIS_REACH);
    real excess = splat(0);
    real reach = splat(0);
    UNROLLED
    for (int term = 1; term < TERMS; term++) {
        excess = fused(coefficients[term], load(AT(basis_mean, term - 1)), excess);
        reach = fused(magnitude(coefficients[term]), load_single(AT(basis_reach, term - 1)), reach);
    }
    coefficients[0] = mean - excess;
    return reach;
}

OUTLINED real complete_outlined(const Layout *layout, Item item, real mean,
                                real coefficients[TERMS]) {
    return complete(layout, item, mean, coefficients);
}
