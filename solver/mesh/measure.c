#include "solver/mesh/measure.h"

Vector3 cell_middle(const MeshCell *cell) {
    Vector3 sum = {};
    for (int corner = 0; corner < cell->corner_count; corner++)
        sum = vector_add(sum, cell_corners(cell)[corner].position);
    return vector_scale(1.0 / cell->corner_count, sum);
}

// Differences first, so that a small cell far from the origin keeps its digits.
static Vector3 middle_from(Vector3 origin, const MeshCell *cell, const MeshSide *side) {
    Vector3 sum = {};
    for (int vertex = 0; vertex < side->vertex_count; vertex++)
        sum = vector_add(sum, vector_subtract(side_position(cell, side, vertex), origin));
    return vector_scale(1.0 / side->vertex_count, sum);
}

Vector3 side_middle(const MeshCell *cell, const MeshSide *side) {
    return middle_from((Vector3){}, cell, side);
}

Vector3 side_area_vector(const MeshCell *cell, const MeshSide *side) {
    Vector3 first = side_position(cell, side, 0);
    Vector3 spoke = vector_subtract(side_position(cell, side, 1), first);
    if (side->vertex_count == 2)
        return (Vector3){{spoke.at[1], -spoke.at[0], 0}};
    Vector3 sum = {};
    for (int vertex = 2; vertex < side->vertex_count; vertex++) {
        Vector3 next = vector_subtract(side_position(cell, side, vertex), first);
        sum = vector_add(sum, vector_cross(spoke, next));
        spoke = next;
    }
    return vector_scale(0.5, sum);
}

double cell_volume(const MeshCell *cell) {
    const MeshSide *sides = cell_sides(cell);
    Vector3 origin = cell_corners(cell)->position;
    double sum = 0;
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++)
        sum += vector_dot(middle_from(origin, cell, side), side_area_vector(cell, side));
    return sum / (sides->vertex_count == 2 ? 2 : 3);
}

EdgeRange cell_edge_range(const MeshCell *cell) {
    const MeshSide *sides = cell_sides(cell);
    double least = HUGE_VAL;
    double most = 0;
    for (const MeshSide *side = sides; side < sides + cell->side_count; side++)
        for (int vertex = 0; vertex < side_edge_count(side->vertex_count); vertex++) {
            int next = next_vertex(vertex, side->vertex_count);
            Vector3 edge =
                vector_subtract(side_position(cell, side, next), side_position(cell, side, vertex));
            double square = vector_dot(edge, edge);
            least = square < least ? square : least;
            most = square > most ? square : most;
        }
    return (EdgeRange){sqrt(least), sqrt(most)};
}

void side_reverse(MeshCell *cell, const MeshSide *side) {
    uint16_t *vertices = side_vertices(cell, side);
    for (int low = 0, high = side->vertex_count - 1; low < high; low++, high--) {
        uint16_t kept = vertices[low];
        vertices[low] = vertices[high];
        vertices[high] = kept;
    }
}
