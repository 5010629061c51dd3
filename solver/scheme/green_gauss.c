#include "solver/scheme/green_gauss.h"

#include "solver/mesh/measure.h"

// With less than this determinant, too few neighbours are left to extrapolate from.
static constexpr double LEAST_DETERMINANT = 0.05;

// A face's value is interpolated between the two centroids. On the boundary it is extrapolated with
// the gradient itself, which leaves `rows` times the gradient equal to the sum over the other
// faces.
void green_gauss_weights(const Domain *domain, const Geometry *geometry, local_index cell,
                         Vector3 weights[MAX_SIDES]) {
    const MeshCell *own = mesh_cell(&domain->mesh, cell);
    Vector3 rows[SPACE] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    for (int index = 0; index < own->side_count; index++) {
        const MeshSide *side = cell_sides(own) + index;
        Vector3 area = vector_scale(1 / geometry->shapes[cell].volume, side_area_vector(own, side));
        Vector3 middle = vector_subtract(side_middle(own, side), geometry->centroids[cell]);
        Link link = domain_links(domain, cell)[index];
        weights[index] = (Vector3){};
        if (link.cell == NO_CELL) {
            for (int axis = 0; axis < SPACE; axis++)
                rows[axis] = vector_subtract(rows[axis], vector_scale(area.at[axis], middle));
            continue;
        }
        double share = vector_dot(area, middle) /
                       vector_dot(area, image_offset(geometry, &domain->mesh, cell, link));
        weights[index] = vector_scale(share > 0 && share < 1 ? share : 0.5, area);
    }
    double determinant = vector_dot(rows[0], vector_cross(rows[1], rows[2]));
    for (int index = 0; index < own->side_count && determinant > LEAST_DETERMINANT; index++) {
        Vector3 solved = {};
        for (int axis = 0; axis < SPACE; axis++)
            solved = vector_add(
                solved, vector_scale(weights[index].at[axis] / determinant,
                                     vector_cross(rows[(axis + 1) % 3], rows[(axis + 2) % 3])));
        weights[index] = solved;
    }
}
