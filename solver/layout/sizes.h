// How much a scheme keeps for each cell, and its records.
//
// A record is one or more sheets: rows of doubles of one width, which other cells gather. The flow
// is on sheet 0. Passive scalars follow on further sheets, as many to each as the flow has
// variables, so that the flow's kernels serve them too.
#pragma once

#include "solver/scheme/terms.h"

typedef struct {
    int dimension, variables; // the latter of the flow: density, momentum and energy
    int terms, sector_terms;
    int scalars, scalar_sheets;
    // Of the flow's polynomials: one, or in characteristic variables one for each side.
    int flow_sheets;
    // Whether these are kept at all.
    bool gradients, sources, initial_states, centroids;
} Sizes;

typedef enum {
    RECORD_STATE,      // [variables] averages; owned cells and all ghosts
    RECORD_POLYNOMIAL, // [variables][terms]; this and the next four also for face neighbours
    RECORD_FRAME,      // [SYMMETRIC_ENTRIES], CellShape.to_frame
    RECORD_GRADIENT,   // [dimension + 1][1 + dimension]: velocity and temperature, Green-Gauss
    RECORD_CASCADE,    // [CASCADE_ENTRIES]
    RECORD_CENTROID,   // [dimension]
    RECORD_INITIAL,    // RECORD_STATE as the case began; owned cells
    CELL_RECORDS,
    RECORD_FLUX = CELL_RECORDS // [variables], of a face rather than a cell
} CellRecord;

// Levels of the cascade: that which the cell's own failure asks of it and of its neighbours, and
// that which it has; then whether its faces are to be done again. Only the first leaves its rank.
enum { CASCADE_ASKED, CASCADE_APPLIED, CASCADE_CHANGED, CASCADE_ENTRIES };

static inline int sheet_width(CellRecord record, Sizes sizes) {
    switch (record) {
    case RECORD_POLYNOMIAL:
        return sizes.variables * sizes.terms;
    case RECORD_FRAME:
        return SYMMETRIC_ENTRIES;
    case RECORD_GRADIENT:
        return (sizes.dimension + 1) * (sizes.dimension + 1);
    case RECORD_CASCADE:
        return CASCADE_ENTRIES;
    case RECORD_CENTROID:
        return sizes.dimension;
    default:
        return sizes.variables;
    }
}

// Entries in use, over all sheets: what a halo carries for each cell.
static inline int record_width(CellRecord record, Sizes sizes) {
    switch (record) {
    case RECORD_POLYNOMIAL:
        return (sizes.flow_sheets * sizes.variables + sizes.scalars) * sizes.terms;
    case RECORD_FRAME:
        return SYMMETRIC_ENTRIES;
    case RECORD_GRADIENT:
        return sizes.gradients ? sheet_width(record, sizes) : 0;
    case RECORD_CASCADE:
        return 1;
    case RECORD_CENTROID:
        return sizes.centroids ? sizes.dimension : 0;
    case RECORD_INITIAL:
        return sizes.initial_states ? sizes.variables + sizes.scalars : 0;
    default:
        return sizes.variables + sizes.scalars;
    }
}

static inline int sheet_count(CellRecord record, Sizes sizes) {
    int width = sheet_width(record, sizes);
    return (record_width(record, sizes) + width - 1) / width;
}
