// What the flux kernels know of a face, and of one of its points.
#pragma once

#include "solver/kernels/polynomial.h"
#include "solver/physics/viscous.h"

enum { LEFT, RIGHT };

// The usual kernels take faces between cells, with HLLC, and need none of this.
typedef struct {
    bool on_boundary, repeat;
    int scalar_sheet; // of the state, whose flux follows the flow's; 0 for none
    double time;
} FluxCall;

typedef struct {
    real geometry[FACE_GEOMETRY];
    real penalty;
    const local_index *cells[2]; // on a boundary both are the inner cell
    CellPolynomial polynomials[2];
    const BoundaryCondition *condition; // on a boundary
} FaceView;

typedef struct {
    real normal[DIMENSION];
    real positions[2][DIMENSION]; // from each centroid
    PointState states[2];
    real viscosity;
} FacePoint;
