// Least-squares operators: from the differences between a stencil's averages and the cell's own,
// to the coefficients of the cell's polynomial. Fits are factorised side by side in SIMD lanes,
// by the project's own code, so their bits depend on neither the processor nor each other.
#pragma once

#include "solver/scheme/search.h"

// A cell's face points, in its frame.
typedef struct {
    int count;
    Vector3 at[MAX_CELL_FACE_POINTS];
} FacePoints;

typedef struct {
    Viewpoint viewpoint;
    const FacePoints *points;
    Stencil stencil;
    int weight_power; // rows are weighted by distance to the minus 1 or 2

    double *matrix; // [members][terms - 1]; kept between uses, the owner frees it
    size_t matrix_capacity;
    // Largest sum, over the face points, of the absolute weights on cell averages: how much the fit
    // can amplify noise. Infinite if it is singular.
    double amplification;
} Fit;

typedef struct Fitter Fitter;

Fitter *fitter_create(const Domain *domain, const Geometry *geometry);
// Fills in `matrix` and `amplification`. May reorder the list. `ill_conditioned` buys accuracy with
// time.
void fitter_solve(Fitter *fitter, int degree, bool ill_conditioned, int count, Fit **fits);
void fitter_free(Fitter *fitter);
