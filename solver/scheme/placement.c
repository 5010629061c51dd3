#include "solver/scheme/placement.h"

// Straightening is only second-order accurate on a field that is smooth in Cartesian coordinates,
// so it is kept for cells this many times longer than they are thick,
static constexpr double THIN = 6;
// with a neighbour that the curvature moves by this share of their thickness.
static constexpr double CURVED = 0.25;

// A distance has unit slope, but for the ridges where two walls are equally near. The kink there is
// no curvature of a wall.
static bool crosses_ridge(const Geometry *geometry, local_index cell) {
    return !(fabs(vector_length(geometry->wall_distances[cell].gradient) - 1) < 0.05);
}

Viewpoint viewpoint_of(const Domain *domain, const Geometry *geometry, local_index cell) {
    Viewpoint plain = {.cell = cell};
    if (!geometry->walls || crosses_ridge(geometry, cell))
        return plain;
    const CellShape *shape = &geometry->shapes[cell];
    Vector3 gradient = geometry->wall_distances[cell].gradient;
    double slope = vector_length(gradient);
    Viewpoint view = {cell, true, vector_scale(1 / slope, gradient), 1 / slope};
    double thickness = vector_length(symmetric_times(&shape->from_frame, view.normal));
    if (THIN * thickness >= shape->longest)
        return plain;
    for (int side = 0; side < domain_side_count(domain, cell); side++) {
        Link link = domain_links(domain, cell)[side];
        if (link.cell == NO_CELL || crosses_ridge(geometry, link.cell))
            continue;
        Vector3 move = vector_subtract(member_offset(geometry, &domain->mesh, view, link),
                                       member_offset(geometry, &domain->mesh, plain, link));
        if (vector_length(move) >= CURVED * thickness)
            return view;
    }
    return plain;
}
