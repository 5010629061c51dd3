// Passive scalars ride on the flow's mass flux (Larrouturou, 1991), and diffuse with a constant
// Schmidt number.
#pragma once

#include "solver/kernels/face.h"

// One sheet of scalars, on one side of a face.
typedef struct {
    real fractions[VARIABLES]; // the cell's averages over its density
    const real *coefficients;  // see projection.h; null outside a boundary
    PolynomialBuffer buffer;
} ScalarSide;

// What enters through a boundary has the fractions that the cell inside began with.
OUTLINED void fetch_scalars(const Store *store, const local_index *cells, int sheet, bool outside,
                            ScalarSide *side) {
    const Layout *layout = &store->layout;
    CellRecord record = outside ? RECORD_INITIAL : RECORD_STATE;
    real density;
    gather(cell_rows(layout, record, VARIABLES, 0, cells), DENSITY, 1, &density);
    gather(cell_rows(layout, record, VARIABLES, sheet, cells), 0, VARIABLES, side->fractions);
    for (int scalar = 0; scalar < VARIABLES; scalar++)
        side->fractions[scalar] /= density;
    side->coefficients =
        outside ? nullptr
                : gathered(polynomial_rows(layout, store->sizes.flow_sheets + sheet - 1, cells),
                           COEFFICIENTS, side->buffer.coefficients);
}

// Returns the fraction at the point, and adds its slope along the normal to `slope`.
INLINE real fraction_at(const FaceView *face, const FacePoint *point, const ScalarSide *scalars,
                        int side, int scalar, bool viscous, real *slope) {
    if (!scalars[side].coefficients)
        return scalars[side].fractions[scalar];
    const PointState *state = &point->states[side];
    real in_frame[DIMENSION];
    transform(DIMENSION, face->polynomials[side].frame, point->positions[side], in_frame);
    Trace trace;
    evaluate_outlined(scalars[side].coefficients + (ptrdiff_t)scalar * TERMS, in_frame, viscous,
                      &trace);
    real excess = trace.value * state->inverse_density;
    if (viscous) {
        transform(DIMENSION, face->polynomials[side].frame, point->normal, in_frame);
        *slope += fused(-excess, dot(state->density_slope, in_frame, DIMENSION),
                        dot(trace.slope, in_frame, DIMENSION)) *
                  state->inverse_density;
    }
    return scalars[side].fractions[scalar] + excess;
}

// Per area. Nothing diffuses through a boundary.
OUTLINED void scalar_fluxes(const Store *store, const FaceView *face, const FacePoint *point,
                            const ScalarSide scalars[2], int sheet, real mass_flux,
                            real flux[VARIABLES]) {
    bool diffusing = store->gas.viscous && !face->condition;
    // Rounding lets a little mass through a wall, but nothing lies behind it.
    bool closed = face->condition && boundary_is_closed(face->condition->type);
    // With no slopes, the jump is the whole difference.
    real penalty = DEGREE == 0 ? face->penalty / JUMP_PENALTY : face->penalty;
    for (int scalar = 0; scalar < VARIABLES; scalar++) {
        flux[scalar] = splat(0);
        if ((sheet - 1) * VARIABLES + scalar >= store->sizes.scalars)
            continue;
        real slopes = splat(0);
        real left = fraction_at(face, point, scalars, LEFT, scalar, diffusing, &slopes);
        real right = fraction_at(face, point, scalars, RIGHT, scalar, diffusing, &slopes);
        flux[scalar] = mass_flux * (closed ? left : choose(mass_flux >= 0, left, right));
        if (diffusing)
            flux[scalar] = fused(-store->gas.diffusion * point->viscosity,
                                 fused(penalty, right - left, 0.5 * slopes), flux[scalar]);
    }
}
