// Gives corners their positions, with periodic copies snapped to their roots, and turns the sides
// outwards.
#include <inttypes.h>

#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/measure.h"

// A snap may move a node by the lesser of these fractions of a cell's edges.
static constexpr double SNAP_OF_LONGEST = 2e-3;
static constexpr double SNAP_OF_SHORTEST = 0.25;
// Below this fraction of its longest edge's square or cube, a volume is rounding error.
static constexpr double LEAST_VOLUME = 1e-14;
// A 2D cell may leave the plane z = constant by this fraction of its longest edge.
static constexpr double PLANE_TOLERANCE = 1e-6;

static bool snap_corner(const Assembly *assembly, const Node *node, EdgeRange edges,
                        MeshCorner *corner) {
    if (node->root == corner->node)
        return true;
    corner->position =
        vector_add(node->root_position, mesh_translation(assembly->mesh, node->shift));
    double miss = vector_length(vector_subtract(corner->position, node->position));
    if (miss <= SNAP_OF_LONGEST * edges.longest && miss <= SNAP_OF_SHORTEST * edges.shortest)
        return true;
    return fail_at(assembly->error, assembly->raw->file, node->line,
                   "periodic faces do not match: node %" PRId64 " at (%g, %g, %g) is %g from the "
                   "translated copy of node %" PRId64 ", in a cell of size %g (periodicity must be "
                   "translational, not rotational)",
                   corner->node, node->position.at[0], node->position.at[1], node->position.at[2],
                   miss, node->root, edges.longest);
}

static bool flatten(const Assembly *assembly, local_index place, EdgeRange edges) {
    const MeshCell *cell = mesh_cell(assembly->mesh, place);
    MeshCorner *corners = cell_corners(cell);
    double height = corners->position.at[2];
    for (int corner = 0; corner < cell->corner_count; corner++)
        if (fabs(corners[corner].position.at[2] - height) > PLANE_TOLERANCE * edges.longest)
            return fail_at_cell(assembly, place,
                                "is a surface cell outside the x-y plane: the mesh has no volume "
                                "cells, and is not a 2D mesh either");
    for (int corner = 0; corner < cell->corner_count; corner++)
        corners[corner].position.at[2] = 0;
    return true;
}

// `nodes` is the cell's part of corner_nodes.
static bool place_cell(const Assembly *assembly, local_index place, const local_index *nodes) {
    MeshCell *cell = mesh_cell(assembly->mesh, place);
    MeshCorner *corners = cell_corners(cell);
    bool has_copies = false;
    for (MeshCorner *corner = corners; corner < corners + cell->corner_count; corner++) {
        const Node *node = &assembly->nodes.nodes[nodes[corner - corners]];
        if (!node->defined)
            return node_set_require(&assembly->nodes, corner->node, assembly->raw->file,
                                    assembly->lines[place], assembly->error);
        corner->position = node->position;
        has_copies |= node->root != corner->node;
    }
    EdgeRange edges = cell_edge_range(cell);
    for (int corner = 0; has_copies && corner < cell->corner_count; corner++)
        if (!snap_corner(assembly, &assembly->nodes.nodes[nodes[corner]], edges, &corners[corner]))
            return false;
    bool planar = assembly->mesh->dimension == 2;
    if (planar && !flatten(assembly, place, edges))
        return false;

    double volume = cell_volume(cell);
    double scale = edges.longest * edges.longest * (planar ? 1 : edges.longest);
    if (!(fabs(volume) > LEAST_VOLUME * scale))
        return fail_at_cell(assembly, place, "has zero volume");
    for (int side = 0; volume < 0 && side < cell->side_count; side++)
        side_reverse(cell, &cell_sides(cell)[side]);
    return true;
}

bool place_cells(Assembly *assembly) {
    enum { CORNERS_AHEAD = 32 };
    const Mesh *mesh = assembly->mesh;
    LIST_OF(local_index) nodes = {};
    RESERVE(nodes.items, nodes.capacity, mesh->cell_count);
    for (local_index place = 0; place < mesh->cell_count; place++) {
        const MeshCell *cell = mesh_cell(mesh, place);
        for (int corner = 0; corner < cell->corner_count; corner++)
            APPEND(nodes, numbering_add(&assembly->nodes.ids, &cell_corners(cell)[corner].node));
    }
    free(assembly->corner_nodes);
    assembly->corner_nodes = nodes.items;
    node_set_add_faces(&assembly->nodes, &assembly->raw->faces);
    node_set_fetch(assembly->comm, &assembly->directory, &assembly->nodes);

    size_t first = 0;
    size_t fetched = 0;
    for (local_index place = 0; place < mesh->cell_count; place++) {
        for (; fetched < nodes.count && fetched < first + CORNERS_AHEAD; fetched++)
            __builtin_prefetch(&assembly->nodes.nodes[nodes.items[fetched]]);
        if (!place_cell(assembly, place, nodes.items + first))
            break;
        first += mesh_cell(mesh, place)->corner_count;
    }
    return all_succeeded(assembly->comm, assembly->error);
}
