// How much of each thing a rank's kernels work on, without any layout's padding.
#pragma once

#include "solver/layout/parts.h"
#include "solver/scheme/discretisation.h"

typedef struct {
    double count, members, entries; // stencils, their cells, and the numbers in their operators
} StencilWork;

typedef struct {
    double count, points;
    double geometry; // numbers that describe them
    double cells;    // that have one of them as a side, ghosts included
} FaceWork;

typedef struct {
    int dimension, degree;
    Sizes sizes;
    double cells, sides;   // owned
    double stencil_ghosts; // ghosts that some stencil holds
    StencilWork central, sectors;
    FaceWork inner, boundary;          // inner: between two cells, of which one may be a ghost
    double own_points;                 // with half of those on faces that another rank also has
    double halo_records, halo_doubles; // packed or unpacked in a stage; left to the caller
} Workload;

// Call it before a layout takes the operators over.
Workload workload_count(const Discretisation *discretisation, Sizes sizes);
