#include "solver/mesh/shape.h"

// clang-format off
const ShapeTable SHAPES[SHAPE_COUNT] = {
    [SHAPE_TRIANGLE] = {"triangle", 3, 3, {{2, {0, 1}}, {2, {1, 2}}, {2, {2, 0}}}},
    [SHAPE_QUADRILATERAL] = {"quadrilateral", 4, 4,
        {{2, {0, 1}}, {2, {1, 2}}, {2, {2, 3}}, {2, {3, 0}}}},
    [SHAPE_TETRAHEDRON] = {"tetrahedron", 4, 4,
        {{3, {0, 2, 1}}, {3, {0, 1, 3}}, {3, {1, 2, 3}}, {3, {2, 0, 3}}}},
    [SHAPE_PYRAMID] = {"pyramid", 5, 5,
        {{4, {0, 3, 2, 1}}, {3, {0, 1, 4}}, {3, {1, 2, 4}}, {3, {2, 3, 4}}, {3, {3, 0, 4}}}},
    [SHAPE_PRISM] = {"prism", 6, 5,
        {{3, {0, 2, 1}}, {3, {3, 4, 5}}, {4, {0, 1, 4, 3}}, {4, {1, 2, 5, 4}}, {4, {2, 0, 3, 5}}}},
    [SHAPE_HEXAHEDRON] = {"hexahedron", 8, 6,
        {{4, {0, 4, 7, 3}}, {4, {1, 2, 6, 5}}, {4, {0, 1, 5, 4}},
         {4, {2, 3, 7, 6}}, {4, {0, 3, 2, 1}}, {4, {4, 5, 6, 7}}}},
    [SHAPE_POLYGON] = {.name = "polygon"},
    [SHAPE_POLYHEDRON] = {.name = "polyhedron"},
};
// clang-format on

// A byte for each number of vertices counts the sides that have it.
static uint64_t tally_of(int vertex_count) {
    return UINT64_C(1) << 8 * (vertex_count > MAX_SHAPE_SIDE_VERTICES ? 0 : vertex_count);
}

static bool has_sides(const MeshCell *cell, const ShapeTable *shape) {
    uint64_t surplus = 0;
    for (int side = 0; side < shape->side_count; side++)
        surplus += tally_of(shape->sides[side].vertex_count) -
                   tally_of(cell_sides(cell)[side].vertex_count);
    return surplus == 0;
}

Shape cell_shape(const MeshCell *cell) {
    for (Shape shape = 0; shape < SHAPE_POLYGON; shape++)
        if (cell->corner_count == SHAPES[shape].corner_count &&
            cell->side_count == SHAPES[shape].side_count && has_sides(cell, &SHAPES[shape]))
            return shape;
    return cell_sides(cell)->vertex_count == 2 ? SHAPE_POLYGON : SHAPE_POLYHEDRON;
}
