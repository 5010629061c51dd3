// Where a stencil's members lie, as the cell at its centre sees them.
//
// Along a curved wall, the next thin cell lies many thicknesses off this one's plane, and no
// polynomial in Cartesian coordinates can follow a boundary layer through both. Such a cell sees
// its members straightened: their height over its plane is their distance from the wall. Within the
// cell itself the two agree, so the kernels need not know.
#pragma once

#include "solver/scheme/geometry.h"

typedef struct {
    local_index cell;
    bool straightened;
    Vector3 normal;      // away from the wall
    double per_distance; // height for each unit of wall distance
} Viewpoint;

Viewpoint viewpoint_of(const Domain *domain, const Geometry *geometry, local_index cell);

// Moves `vector` along the normal until it spans the given change in wall distance.
static inline Vector3 straighten(Viewpoint view, Vector3 vector, double change) {
    double excess = change * view.per_distance - vector_dot(view.normal, vector);
    return vector_add(vector, vector_scale(excess, view.normal));
}

// A member whose distance grows back towards this cell is nearer to another wall. It is left as it
// lies: straightening would fold it onto this side of the gap.
static inline bool is_straightened(const Geometry *geometry, Viewpoint view, local_index member,
                                   Vector3 offset) {
    if (!view.straightened)
        return false;
    Vector3 gradient = geometry->wall_distances[member].gradient;
    return vector_dot(gradient, view.normal) > 0.8 ||
           vector_dot(vector_subtract(gradient, view.normal), offset) > 0;
}

// From the cell's centroid to the member's.
static inline Vector3 member_offset(const Geometry *geometry, const Mesh *mesh, Viewpoint view,
                                    Link member) {
    Vector3 offset = image_offset(geometry, mesh, view.cell, member);
    if (!is_straightened(geometry, view, member.cell, offset))
        return offset;
    const WallDistance *distances = geometry->wall_distances;
    return straighten(view, offset, distances[member.cell].mean - distances[view.cell].mean);
}

// That offset, then the three axes of the member's frame.
typedef struct {
    double vectors[(1 + SPACE) * SPACE];
} Placement;

static inline Placement member_placement(const Geometry *geometry, const Mesh *mesh, Viewpoint view,
                                         Link member) {
    Vector3 vectors[1 + SPACE] = {member_offset(geometry, mesh, view, member)};
    bool straightened =
        view.straightened && is_straightened(geometry, view, member.cell,
                                             image_offset(geometry, mesh, view.cell, member));
    for (int along = 0; along < SPACE; along++) {
        Vector3 *edge = &vectors[1 + along];
        for (int axis = 0; axis < SPACE; axis++)
            edge->at[axis] =
                geometry->shapes[member.cell].from_frame.entry[symmetric_index(axis, along)];
        if (straightened)
            *edge = straighten(view, *edge,
                               vector_dot(geometry->wall_distances[member.cell].gradient, *edge));
    }
    Placement placement;
    __builtin_memcpy(placement.vectors, vectors, sizeof vectors);
    return placement;
}
