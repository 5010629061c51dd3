// The kernels' entry points. They take the host's copy of the store; all other arrays are in device
// memory.
#pragma once

#include "solver/kernels/store.h"

typedef struct {
    Range faces[FACE_SHAPES];
    FaceKind kind;
    bool repeat; // only where the cascade has changed something
    double time;
} FaceBatch;

// Where each owned cell's averages go in the send buffer of their halo. All is in device memory.
typedef struct {
    // [cell_count + 1] offsets into this same array, and then the rows of `buffer` that they
    // delimit
    const local_index *rows;
    double *buffer; // [rows][record_width]
} SendMap;

typedef struct {
    int stage;   // from 0
    double step; // with local steps, the CFL number
    // Work that the launch can do as well, on the new averages.
    bool computes_rate; // that of largest_rate
    SendMap send_map;   // that of pack, unless it is empty
} StageUpdate;

// Compiled once for each dimension: these see only cell averages and fluxes.
typedef struct {
    // Averages to Green-Gauss gradients.
    void (*gradients)(const Store *host, Range blocks);
    // Fluxes to new averages. Returns the largest rate, or 0 without `computes_rate`.
    double (*update)(const Store *host, Range blocks, StageUpdate update);
    // Tries that update without making it, and raises the level that each cell asks for where the
    // result is not admissible. Returns whether any was raised.
    bool (*check)(const Store *host, Range blocks, int stage, double step, bool first);
    // Back to the averages that the step began with.
    void (*restore)(const Store *host, Range blocks);
    // The inverse of the time step at a CFL number of 1; infinite once a cell has failed.
    double (*largest_rate)(const Store *host, Range blocks);
} AverageKernels;

// Compiled once for each dimension and degree.
typedef struct {
    // Cell averages to limited polynomials.
    void (*reconstruct)(const Store *host, Range blocks);
    // Lowers polynomials to the level that their cell or its neighbours ask for.
    void (*demote)(const Store *host, Range blocks);
    // Polynomials to the flux through each face.
    void (*fluxes)(const Store *host, FaceBatch batch);
    // Averages, polynomials and fluxes to Store.integrals.
    void (*integrate)(const Store *host, Range blocks);
    const AverageKernels *averages;
} Kernels;

const Kernels *kernels_for(int dimension, int degree);

// A target region is known by its function's name and line, so each instance needs names of its
// own: with equal ones the linker keeps one instance's kernels for all.
#define JOINED(name, dimension, degree) name##_##dimension##d_##degree
#define NAMED_FOR(name, dimension, degree) JOINED(name, dimension, degree)
#define INSTANCE(name) NAMED_FOR(name, DIMENSION, DEGREE)
#define FOR_ANY_DEGREE(name) NAMED_FOR(name, DIMENSION, any)

// Copy between the records of `cells` and `buffer`, which is [count][record_width].
void pack(const Store *host, CellRecord record, local_index count, const local_index *cells,
          double *buffer);
void unpack(const Store *host, CellRecord record, local_index count, const local_index *cells,
            const double *buffer);
