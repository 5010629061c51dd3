#include "solver/files/element.h"

#include "solver/mesh/measure.h"

enum { VTK_LINE = 3 };

static const struct {
    uint8_t type;
    int base_vertices;
    bool base_faces_inwards; // by the right-hand rule
} VTK_SHAPES[SHAPE_POLYGON] = {
    [SHAPE_TRIANGLE] = {5, 2, false},    [SHAPE_QUADRILATERAL] = {9, 2, false},
    [SHAPE_TETRAHEDRON] = {10, 3, true}, [SHAPE_PYRAMID] = {14, 4, true},
    [SHAPE_PRISM] = {12, 3, true},       [SHAPE_HEXAHEDRON] = {12, 4, true},
};

// VTK 9.7 reversed the orientation of VTK_WEDGE, and its readers convert no file version, so a
// wedge has a negative volume either there or in earlier releases. A hexahedron with a collapsed
// face has the same shape and a positive volume in all.
static const int PRISM_AS_HEXAHEDRON[] = {0, 1, 2, 2, 3, 4, 5, 5};

// The corner that an edge leads to from `corner`, and that is not in the bit set `excluded`.
static int corner_after(const MeshCell *cell, int corner, unsigned excluded) {
    const MeshSide *sides = cell_sides(cell);
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++) {
        const uint16_t *vertices = side_vertices(cell, side);
        for (int vertex = 0; vertex < side_edge_count(side->vertex_count); vertex++) {
            int next = vertices[next_vertex(vertex, side->vertex_count)];
            if (vertices[vertex] == corner && !(excluded >> next & 1))
                return next;
        }
    }
    return corner;
}

Element cell_element(const MeshCell *cell) {
    Shape shape = cell_shape(cell);
    int count = VTK_SHAPES[shape].base_vertices;
    const MeshSide *base = cell_sides(cell);
    while (base->vertex_count != count)
        base++;
    int order[MAX_SHAPE_CORNERS] = {};
    unsigned in_base = 0;
    for (int i = 0; i < count; i++) {
        order[i] =
            side_vertices(cell, base)[VTK_SHAPES[shape].base_faces_inwards ? count - 1 - i : i];
        in_base |= 1U << order[i];
    }
    // A polygon goes on round its edge; a solid's other corners stand over those of its base.
    for (int i = count; i < cell->corner_count; i++)
        order[i] = corner_after(cell, order[count == 2 ? i - 1 : i - count], in_base);

    bool is_prism = shape == SHAPE_PRISM;
    Element element = {.type = VTK_SHAPES[shape].type,
                       .corner_count = (uint8_t)(is_prism ? COUNT_OF(PRISM_AS_HEXAHEDRON)
                                                          : (size_t)cell->corner_count)};
    for (int i = 0; i < element.corner_count; i++)
        element.corners[i] = cell_corners(cell)[order[is_prism ? PRISM_AS_HEXAHEDRON[i] : i]];
    return element;
}

Element side_element(const MeshCell *cell, const MeshSide *side) {
    int count = side->vertex_count;
    Shape shape = count == 3 ? SHAPE_TRIANGLE : SHAPE_QUADRILATERAL;
    Element element = {.type = count == 2 ? VTK_LINE : VTK_SHAPES[shape].type,
                       .corner_count = side->vertex_count};
    for (int i = 0; i < count; i++)
        element.corners[i] = cell_corners(cell)[side_vertices(cell, side)[i]];
    return element;
}
