// The standard cell shapes, with corners numbered as in Gmsh and CGNS.
#pragma once

#include "solver/mesh/mesh.h"

typedef enum {
    SHAPE_TRIANGLE,
    SHAPE_QUADRILATERAL,
    SHAPE_TETRAHEDRON,
    SHAPE_PYRAMID,
    SHAPE_PRISM,
    SHAPE_HEXAHEDRON,
    SHAPE_POLYGON, // these two have no fixed corners or sides
    SHAPE_POLYHEDRON,
    SHAPE_COUNT
} Shape;

enum { MAX_SHAPE_CORNERS = 8, MAX_SIDES = 6, MAX_SHAPE_SIDE_VERTICES = 4 };

typedef struct {
    int vertex_count;
    int vertices[MAX_SHAPE_SIDE_VERTICES]; // anticlockwise from outside
} ShapeSide;

typedef struct {
    const char *name;
    int corner_count, side_count;
    ShapeSide sides[MAX_SIDES];
} ShapeTable;

extern const ShapeTable SHAPES[SHAPE_COUNT];

// Recognised from the numbers of corners, sides and vertices, whatever their order.
Shape cell_shape(const MeshCell *cell);
