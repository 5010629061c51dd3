// Mapped 2D grids, written as Gmsh files for the tests to read.
#pragma once

#include "solver/base/vector3.h"

typedef struct {
    int columns, rows;
    Vector3 (*node)(int column, int row, const void *context);
    const void *context;
    bool triangles; // every cell is split in two
    bool named;     // sides are left, right, bottom and top; otherwise the grid is periodic
} Grid;

// Into the current folder.
void write_grid(const char *path, Grid grid);
