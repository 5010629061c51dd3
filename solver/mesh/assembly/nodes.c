#include "solver/mesh/assembly/nodes.h"

#include <inttypes.h>
#include <stdlib.h>

Route route_to_homes(MPI_Comm comm, size_t count, const void *records, size_t size) {
    int ranks = comm_size(comm);
    int *homes = NEW(int, count);
    for (size_t i = 0; i < count; i++)
        homes[i] = home_rank(*(const global_index *)((const char *)records + i * size), ranks);
    Route route = route_create(comm, count, homes);
    free(homes);
    return route;
}

bool node_directory_create(MPI_Comm comm, RawMesh *raw, NodeSet *directory, Error *error) {
    Route route = route_to_homes(comm, raw->nodes.count, raw->nodes.items, sizeof(RawNode));
    RawNode *received = route_deliver(&route, raw->nodes.items, sizeof(RawNode));
    CLEAR(raw->nodes);

    directory->nodes = NEW(Node, route.received);
    for (const RawNode *given = received; given < received + route.received; given++) {
        Node *node = &directory->nodes[numbering_add(&directory->ids, &given->id)];
        if (node->defined)
            error_set_at(error, raw->file, given->line > node->line ? given->line : node->line,
                         "node %" PRId64 " is defined twice", given->id);
        *node = (Node){.root = given->id,
                       .position = given->position,
                       .root_position = given->position,
                       .line = given->line,
                       .defined = true};
    }
    free(received);
    route_free(&route);
    return all_succeeded(comm, error);
}

void node_set_fetch(MPI_Comm comm, const NodeSet *directory, NodeSet *wanted) {
    Route route = route_to_homes(comm, wanted->ids.count, wanted->ids.keys, sizeof(global_index));
    global_index *ids = route_deliver(&route, wanted->ids.keys, sizeof *ids);
    Node *answers = NEW(Node, route.received);
    int *first_asked = NEW(int, directory->ids.count); // a place in `answers`, plus one
    for (size_t i = 0; i < route.received; i++) {
        local_index place = numbering_find(&directory->ids, &ids[i]);
        if (place == NO_KEY)
            continue;
        answers[i] = directory->nodes[place];
        if (first_asked[place])
            answers[i].shared = answers[first_asked[place] - 1].shared = true;
        else
            first_asked[place] = (int)i + 1;
    }
    free(first_asked);
    free(wanted->nodes);
    wanted->nodes = route_reply(&route, answers, sizeof *answers);
    free(answers);
    free(ids);
    route_free(&route);
}

const Node *node_set_require(const NodeSet *set, global_index id, const char *file, long line,
                             Error *error) {
    const Node *node = node_set_get(set, id);
    if (node->defined)
        return node;
    error_set_at(error, file, line, "node %" PRId64 " is used here but never defined", id);
    return nullptr;
}

Bounds node_set_bounds(MPI_Comm comm, const NodeSet *set) {
    Bounds bounds = EMPTY_BOUNDS;
    for (size_t node = 0; node < set->ids.count; node++)
        bounds_include(&bounds, set->nodes[node].position);
    return bounds_of_all_ranks(comm, bounds);
}

void node_set_add_faces(NodeSet *set, const FaceList *faces) {
    FOR_EACH_FACE(face, faces) {
        for (int vertex = 0; vertex < face->node_count; vertex++)
            numbering_add(&set->ids, &face->nodes[vertex]);
    }
}

void node_set_free(NodeSet *set) {
    numbering_free(&set->ids);
    free(set->nodes);
    set->nodes = nullptr;
}
