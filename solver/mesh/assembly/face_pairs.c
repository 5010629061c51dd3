// Some formats pair periodic faces rather than nodes. This finds which of their nodes correspond.
#include <inttypes.h>

#include "solver/mesh/assembly/assembly.h"

// Faces by id.
typedef struct {
    FaceList list;
    Numbering ids;
    const RawFace **faces; // [ids.count]
} FaceIndex;

static FaceIndex index_faces(FaceList list) {
    FaceIndex index = {.list = list, .ids = {.key_words = 1}};
    FOR_EACH_FACE(face, &list) {
        numbering_add(&index.ids, &face->id);
    }
    index.faces = NEW(const RawFace *, index.ids.count);
    FOR_EACH_FACE(face, &list) {
        index.faces[numbering_find(&index.ids, &face->id)] = face;
    }
    return index;
}

static const RawFace *require_face(const Assembly *assembly, const FaceIndex *index,
                                   global_index id, long line) {
    local_index place = numbering_find(&index->ids, &id);
    if (place != NO_KEY)
        return index->faces[place];
    error_set_at(assembly->error, assembly->raw->file, line,
                 "face %" PRId64 " of this periodic pair is not in a periodic zone", id);
    return nullptr;
}

static void face_index_free(FaceIndex *index) {
    free(index->list.items);
    numbering_free(&index->ids);
    free((void *)index->faces);
}

static int home_if_periodic(const RawFace *face, const void *context, int ranks[2]) {
    const Assembly *assembly = context;
    if (face->zone == NO_ZONE || !assembly->raw->zones.items[face->zone].periodic)
        return 0;
    ranks[0] = home_rank(face->id, comm_size(assembly->comm));
    return 1;
}

// Brings each pair's master face to the home of its copy. A face that is forwarded carries its
// pair: the copy's id as its own, the pairing as its zone, and `leading` as its first cell.
static FaceList forward_masters(const Assembly *assembly, const FaceIndex *index) {
    const RawMesh *raw = assembly->raw;
    Route route = route_to_homes(assembly->comm, raw->face_pairs.count, raw->face_pairs.items,
                                 sizeof(RawPair));
    RawPair *pairs = route_deliver(&route, raw->face_pairs.items, sizeof(RawPair));
    FaceList masters = {};
    for (const RawPair *pair = pairs; pair < pairs + route.received; pair++) {
        const RawFace *master = require_face(assembly, index, pair->master, pair->line);
        if (!master)
            break;
        RawFace forwarded = {.id = pair->copy,
                             .line = pair->line,
                             .cells = {pair->leading},
                             .zone = pair->pairing,
                             .node_count = master->node_count};
        face_list_add(&masters, &forwarded, master->nodes);
    }
    free(pairs);
    route_free(&route);
    return masters;
}

static int home_of_face(const RawFace *face, const void *context, int ranks[2]) {
    ranks[0] = home_rank(face->id, *(const int *)context);
    return 1;
}

// Fills `spokes`, [face->node_count], with the vertices as seen from their mean.
static bool find_spokes(const Assembly *assembly, const NodeSet *nodes, const RawFace *face,
                        Vector3 *spokes) {
    Vector3 sum = {};
    for (int vertex = 0; vertex < face->node_count; vertex++) {
        const Node *node = node_set_require(nodes, face->nodes[vertex], assembly->raw->file,
                                            face->line, assembly->error);
        if (!node)
            return false;
        spokes[vertex] = node->position;
        sum = vector_add(sum, node->position);
    }
    for (int vertex = 0; vertex < face->node_count; vertex++)
        spokes[vertex] = vector_subtract(spokes[vertex], vector_scale(1.0 / face->node_count, sum));
    return true;
}

static int nearest(Vector3 point, const Vector3 *points, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (vector_length(vector_subtract(points[i], point)) <
            vector_length(vector_subtract(points[best], point)))
            best = i;
    return best;
}

// How well the nodes agree is checked later, when they are snapped.
static bool pair_nodes(const Assembly *assembly, const NodeSet *nodes, const RawFace *master,
                       const RawFace *copy) {
    int count = master->node_count;
    if (copy->node_count != count)
        return fail_at(assembly->error, assembly->raw->file, master->line,
                       "periodic faces do not match: one has %d nodes and the other %d", count,
                       copy->node_count);
    Vector3 master_spokes[MAX_FACE_VERTICES];
    Vector3 copy_spokes[MAX_FACE_VERTICES];
    if (!find_spokes(assembly, nodes, master, master_spokes) ||
        !find_spokes(assembly, nodes, copy, copy_spokes))
        return false;
    for (int vertex = 0; vertex < count; vertex++)
        APPEND(assembly->raw->node_pairs,
               (RawPair){.master = master->nodes[vertex],
                         .copy = copy->nodes[nearest(master_spokes[vertex], copy_spokes, count)],
                         .line = master->line,
                         .pairing = master->zone,
                         .leading = master->cells[0] && vertex == 0});
    return true;
}

bool pair_face_nodes(Assembly *assembly) {
    MPI_Comm comm = assembly->comm;
    RawMesh *raw = assembly->raw;
    if (!comm_sum(comm, (global_index)raw->face_pairs.count))
        return true;
    int ranks = comm_size(comm);
    FaceIndex index = index_faces(face_list_send(comm, &raw->faces, home_if_periodic, assembly));
    FaceList outgoing = forward_masters(assembly, &index);
    FaceList masters = face_list_send(comm, &outgoing, home_of_face, &ranks);
    free(outgoing.items);
    CLEAR(raw->face_pairs);

    NodeSet nodes = EMPTY_NODE_SET;
    node_set_add_faces(&nodes, &index.list);
    node_set_add_faces(&nodes, &masters);
    node_set_fetch(comm, &assembly->directory, &nodes);
    FOR_EACH_FACE(master, &masters) {
        const RawFace *copy = require_face(assembly, &index, master->id, master->line);
        if (!copy || !pair_nodes(assembly, &nodes, master, copy))
            break;
    }
    node_set_free(&nodes);
    free(masters.items);
    face_index_free(&index);
    return all_succeeded(comm, assembly->error);
}
