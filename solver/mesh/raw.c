#include "solver/mesh/raw.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"

bool check_cells_per_rank(MPI_Comm comm, const char *file, global_index cells, Error *error) {
    return cells / comm_size(comm) <= MAX_RANK_CELLS ||
           fail_at(error, file, 0, "the mesh is too large for %d ranks; use more", comm_size(comm));
}

void face_list_add(FaceList *list, const RawFace *face, const global_index *nodes) {
    RESERVE(list->items, list->capacity, list->count + face_words(face));
    RawFace *added = memcpy(list->items + list->count, face, sizeof *face);
    memcpy(added->nodes, nodes, (size_t)face->node_count * sizeof *nodes);
    list->count += face_words(face);
}

FaceList face_list_send(MPI_Comm comm, const FaceList *list, FaceAddress *address,
                        const void *context) {
    int ranks[2];
    size_t *words = NEW(size_t, comm_size(comm));
    FOR_EACH_FACE(face, list) {
        for (int i = address(face, context, ranks) - 1; i >= 0; i--)
            words[ranks[i]] += face_words(face);
    }
    Route route = route_create_sorted(comm, words);

    global_index *packed = NEW(global_index, route.sent);
    FOR_EACH_FACE(face, list) {
        for (int i = address(face, context, ranks) - 1; i >= 0; i--) {
            size_t end = (size_t)route.send_start[ranks[i]] + (size_t)route.send_count[ranks[i]];
            memcpy(packed + end - words[ranks[i]], face, face_words(face) * sizeof *packed);
            words[ranks[i]] -= face_words(face);
        }
    }
    FaceList received = {NEW(global_index, route.received), route.received, route.received};
    route_deliver_sorted(&route, packed, sizeof *packed, received.items);
    route_free(&route);
    free(packed);
    free(words);
    return received;
}

void raw_add_boundary_face(RawMesh *raw, global_index id, long line, int zone, int node_count,
                           const global_index *nodes) {
    RawFace face = {id, line, {NO_CELL, NO_CELL}, zone, node_count};
    face_list_add(&raw->faces, &face, nodes);
}

int raw_add_zone(RawMesh *raw, const char *name, long line) {
    RawZone zone = {.line = line};
    snprintf(zone.name, sizeof zone.name, "%s", name);
    APPEND(raw->zones, zone);
    return (int)raw->zones.count - 1;
}

void raw_free(RawMesh *raw) {
    free(raw->zones.items);
    free(raw->seams.items);
    free(raw->pairings.items);
    free(raw->nodes.items);
    free(raw->elements.items);
    free(raw->faces.items);
    free(raw->node_pairs.items);
    free(raw->face_pairs.items);
    *raw = (RawMesh){};
}
