// Cell records from elements of the standard shapes.
#include <inttypes.h>

#include "solver/mesh/assembly/assembly.h"

static bool add_element(const Assembly *assembly, const RawElement *element) {
    const ShapeTable *shape = &SHAPES[element->shape];
    int vertex_count = 0;
    for (int side = 0; side < shape->side_count; side++)
        vertex_count += shape->sides[side].vertex_count;
    MeshCell *cell = mesh_add_cell(assembly->mesh, element->id, shape->corner_count,
                                   shape->side_count, vertex_count);

    for (int corner = 0; corner < shape->corner_count; corner++) {
        cell_corners(cell)[corner].node = element->nodes[corner];
        for (int earlier = 0; earlier < corner; earlier++)
            if (element->nodes[earlier] == element->nodes[corner])
                return fail_at(assembly->error, assembly->raw->file, element->line,
                               "this %s has node %" PRId64 " twice", shape->name,
                               element->nodes[corner]);
    }
    for (int place = 0, first_vertex = 0; place < shape->side_count; place++) {
        const ShapeSide *model = &shape->sides[place];
        MeshSide *side = &cell_sides(cell)[place];
        *side = (MeshSide){.neighbour = NO_CELL,
                           .boundary = NO_ZONE,
                           .first_vertex = (uint16_t)first_vertex,
                           .vertex_count = (uint8_t)model->vertex_count};
        for (int vertex = 0; vertex < model->vertex_count; vertex++)
            side_vertices(cell, side)[vertex] = (uint16_t)model->vertices[vertex];
        first_vertex += model->vertex_count;
    }
    return true;
}

static void send_elements_to_owners(const Assembly *assembly) {
    RawMesh *raw = assembly->raw;
    int ranks = comm_size(assembly->comm);
    int *owners = NEW(int, raw->elements.count);
    for (size_t i = 0; i < raw->elements.count; i++)
        owners[i] = share_owner(raw->global_cells, ranks, raw->elements.items[i].id);
    Route route = route_create(assembly->comm, raw->elements.count, owners);
    RawElement *elements = route_deliver(&route, raw->elements.items, sizeof *elements);
    CLEAR(raw->elements);
    raw->elements.items = elements;
    raw->elements.count = raw->elements.capacity = route.received;
    route_free(&route);
    free(owners);
}

bool cells_from_elements(Assembly *assembly) {
    if (comm_size(assembly->comm) > 1)
        send_elements_to_owners(assembly);
    const RawElement *elements = assembly->raw->elements.items;
    local_index *arrival = NEW(local_index, assembly->share);
    for (local_index i = 0; i < assembly->share; i++)
        arrival[elements[i].id - assembly->first_cell] = i;
    for (local_index cell = 0; cell < assembly->share; cell++) {
        assembly->lines[cell] = elements[arrival[cell]].line;
        if (!add_element(assembly, &elements[arrival[cell]]))
            break;
    }
    free(arrival);
    CLEAR(assembly->raw->elements);
    return all_succeeded(assembly->comm, assembly->error);
}
