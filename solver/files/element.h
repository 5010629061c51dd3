// A cell or a side as VTK numbers its corners.
#pragma once

#include "solver/mesh/shape.h"

typedef struct {
    uint8_t type; // VTK's code
    uint8_t corner_count;
    MeshCorner corners[MAX_SHAPE_CORNERS];
} Element;

// Of a standard shape. The order comes from its sides, since that of its corners means nothing.
Element cell_element(const MeshCell *cell);
// Its normal points out of the cell.
Element side_element(const MeshCell *cell, const MeshSide *side);
