// The memory of one rank of the explicit solver, predicted from a mesh's cell counts alone. It sums
// the layout's own sizes over typical stencils. Needs no MPI.
#pragma once

#include "solver/case/case.h"

// Cells beyond this take layered stencils, which are the largest.
#define STRETCHED_ASPECT_RATIO 6

// Approximate counts; all 0 if unknown.
typedef struct {
    double cells;
    int dimension;
    double triangles, quadrilaterals, tetrahedra, pyramids, prisms, hexahedra;
    double boundary_faces;
    double stretched_fraction; // of the cells, above STRETCHED_ASPECT_RATIO
} MeshSize;

typedef struct {
    int rank_count;
    bool is_aos;
    bool is_emulated; // the device's memory is the host's
} MemoryConfiguration;

typedef struct {
    double operator_bytes; // of the stencils and their matrices; part of the next
    double layout_bytes;   // all that the kernels use, and so what a device holds
    double host_bytes;     // at the peak, without the process's code and libraries
    double field_bytes;    // by which writing volume fields raises that peak
    double face_points;    // quadrature points on the sides of the rank's cells
} MemoryUse;

MemoryUse memory_model_predict(const Case *settings, MeshSize mesh,
                               MemoryConfiguration configuration);
