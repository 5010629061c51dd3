// Joins blocks of cells that each have their own nodes. Nodes that coincide are paired like
// periodic ones, with no translation.
#include <string.h>

#include "solver/mesh/assembly/assembly.h"

// Lists the sides that the trial left open as faces of `zone`, and undoes the trial.
static void list_open_sides(const Assembly *assembly, int zone) {
    RawMesh *raw = assembly->raw;
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        for (int i = 0; i < cell->side_count; i++) {
            MeshSide *side = &cell_sides(cell)[i];
            if (side->neighbour == NO_CELL && raw->zones.items[side->boundary].seam &&
                !raw->zones.items[side->boundary].periodic) {
                global_index nodes[MAX_SHAPE_SIDE_VERTICES];
                for (int vertex = 0; vertex < side->vertex_count; vertex++)
                    nodes[vertex] = cell_corners(cell)[side_vertices(cell, side)[vertex]].node;
                // Negative, to differ from the source's own faces.
                raw_add_boundary_face(raw, -1 - (cell->id * MAX_SIDES + i), 0, zone,
                                      side->vertex_count, nodes);
            }
            *side = (MeshSide){.neighbour = NO_CELL,
                               .boundary = NO_ZONE,
                               .first_vertex = side->first_vertex,
                               .vertex_count = side->vertex_count};
        }
    }
}

bool join_seams(Assembly *assembly) {
    RawMesh *raw = assembly->raw;
    if (!raw->seams.count)
        return true;
    assembly->trial = true;
    if (!place_cells(assembly) || !connect_sides(assembly))
        return false;
    assembly->trial = false;
    size_t own_faces = raw->faces.count;
    int zone = raw_add_zone(raw, "", 0);
    list_open_sides(assembly, zone);
    match_seams(assembly, zone);
    bool paired = pair_face_nodes(assembly);
    raw->faces.count = own_faces;
    return paired;
}

void merge_joined_nodes(const Assembly *assembly) {
    static const int8_t unmoved[MAX_PERIODS] = {};
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        MeshCorner *corners = cell_corners(cell);
        for (MeshCorner *corner = corners; corner < corners + cell->corner_count; corner++) {
            const Node *node = node_set_get(&assembly->nodes, corner->node);
            if (!memcmp(node->shift, unmoved, sizeof unmoved))
                corner->node = node->root;
        }
    }
}
