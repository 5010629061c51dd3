// Sides that found no twin on their own rank, and faces that name boundaries, meet on the rank that
// their face hashes to.
#include <string.h>

#include "solver/mesh/assembly/twins.h"
#include "solver/mesh/measure.h"

// Sent for each side, and for each face that names a boundary.
typedef struct {
    // A 128-bit hash of the vertices, the same in any order and for all periodic images.
    int64_t key[2];
    global_index cell;          // NO_CELL for a face that names a boundary
    uint32_t forward, backward; // hashes of its edges, as they run and reversed
    int32_t place;              // among the cell's sides; or the zone
    int8_t image[MAX_PERIODS];  // which periodic image of the face this is
} Visit;

typedef struct {
    global_index cell;
    int32_t place; // the twin's; when ALONE, the zone or NO_ZONE
    int8_t shift[MAX_PERIODS];
    uint8_t outcome;
} Answer;

typedef struct {
    int visits[2]; // the first two sides
    int side_count;
    int32_t zone;
} Meeting;

// `nodes` is [count], in order round the face.
static Visit visit_for(const Node *const *nodes, int count) {
    Visit visit = {.image = {INT8_MAX, INT8_MAX, INT8_MAX}};
    for (int vertex = 0; vertex < count; vertex++)
        for (int period = 0; period < MAX_PERIODS; period++)
            if (nodes[vertex]->shift[period] < visit.image[period])
                visit.image[period] = nodes[vertex]->shift[period];

    uint64_t names[MAX_FACE_VERTICES];
    uint64_t key[2] = {};
    for (int vertex = 0; vertex < count; vertex++) {
        uint64_t offset = 0;
        for (int period = 0; period < MAX_PERIODS; period++)
            offset = offset << 8 | (uint8_t)(nodes[vertex]->shift[period] - visit.image[period]);
        uint64_t root = (uint64_t)nodes[vertex]->root;
        names[vertex] = scramble(scramble(root) ^ offset);
        key[0] += names[vertex];
        key[1] += scramble(names[vertex] ^ root);
    }
    memcpy(visit.key, key, sizeof key);
    for (int vertex = 0; vertex < side_edge_count(count); vertex++) {
        uint64_t next = names[next_vertex(vertex, count)];
        visit.forward += (uint32_t)scramble(names[vertex] - next);
        visit.backward += (uint32_t)scramble(next - names[vertex]);
    }
    return visit;
}

typedef LIST_OF(Visit) VisitList;

static void visit_for_sides(const Assembly *assembly, const Twin *twin, VisitList *visits) {
    const Node *vertices[MAX_FACE_VERTICES];
    const local_index *nodes = assembly->corner_nodes;
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        for (int own = 0; own < cell->side_count; own++, twin++) {
            const MeshSide *side = &cell_sides(cell)[own];
            if (twin->outcome != AWAY || !side_is_open(assembly->raw, side))
                continue;
            for (int vertex = 0; vertex < side->vertex_count; vertex++)
                vertices[vertex] = &assembly->nodes.nodes[nodes[side_vertices(cell, side)[vertex]]];
            Visit visit = visit_for(vertices, side->vertex_count);
            visit.cell = cell->id;
            visit.place = own;
            APPEND(*visits, visit);
        }
        nodes += cell->corner_count;
    }
}

// Marks the nodes as shared, so that the sides on these faces travel too.
static void visit_for_faces(const Assembly *assembly, VisitList *visits) {
    const Node *nodes[MAX_FACE_VERTICES];
    FOR_EACH_FACE(face, &assembly->raw->faces) {
        for (int vertex = 0; vertex < face->node_count; vertex++) {
            nodes[vertex] = node_set_require(&assembly->nodes, face->nodes[vertex],
                                             assembly->raw->file, face->line, assembly->error);
            if (!nodes[vertex])
                return;
            node_set_get(&assembly->nodes, face->nodes[vertex])->shared = true;
        }
        Visit visit = visit_for(nodes, face->node_count);
        visit.cell = NO_CELL;
        visit.place = face->zone;
        APPEND(*visits, visit);
    }
}

// Other names on a face between two cells only mark a surface in the flow.
static bool parts_cells(const RawMesh *raw, int zone) {
    if (zone == NO_ZONE)
        return false;
    const RawZone *named = &raw->zones.items[zone];
    return (named->kind == KIND_WALL || named->kind == KIND_SLIP_WALL) && !named->periodic &&
           !named->inferred;
}

static Answer answer_for(const RawMesh *raw, const Visit *visits, int own, const Meeting *meeting) {
    if (meeting->side_count != 2 || parts_cells(raw, meeting->zone))
        return (Answer){.place = meeting->zone,
                        .outcome = meeting->side_count > 2 ? CROWDED : ALONE};
    const Visit *twin = &visits[meeting->visits[meeting->visits[0] == own]];
    Answer answer = {.cell = twin->cell,
                     .place = twin->place,
                     .outcome = twin->forward == visits[own].backward ? PAIRED : OVERLAPPING};
    for (int period = 0; period < MAX_PERIODS; period++)
        answer.shift[period] = (int8_t)(visits[own].image[period] - twin->image[period]);
    return answer;
}

// Returns [count] answers.
static Answer *hold_meetings(const RawMesh *raw, const Visit *visits, int count) {
    Numbering faces = {.key_words = 2};
    local_index *face_of = NEW(local_index, count);
    Meeting *meetings = NEW(Meeting, count);
    for (int i = 0; i < count; i++) {
        size_t known = faces.count;
        face_of[i] = numbering_add(&faces, visits[i].key);
        Meeting *meeting = &meetings[face_of[i]];
        if (faces.count > known)
            meeting->zone = NO_ZONE;
        if (visits[i].cell != NO_CELL)
            meeting->visits[meeting->side_count++ > 0] = i;
        else if (meeting->zone == NO_ZONE || visits[i].place < meeting->zone)
            meeting->zone = visits[i].place;
    }
    numbering_free(&faces);

    Answer *answers = NEW(Answer, count);
    for (int i = 0; i < count; i++)
        if (visits[i].cell != NO_CELL)
            answers[i] = answer_for(raw, visits, i, &meetings[face_of[i]]);
    free(meetings);
    free(face_of);
    return answers;
}

// True if every vertex has a periodic copy in the same direction.
static bool lies_on_periodic_side(const Assembly *assembly, const MeshCell *cell,
                                  const MeshSide *side) {
    unsigned partners = UINT8_MAX;
    for (int vertex = 0; vertex < side->vertex_count; vertex++) {
        global_index node = cell_corners(cell)[side_vertices(cell, side)[vertex]].node;
        partners &= node_set_get(&assembly->nodes, node)->partners;
    }
    return partners;
}

static bool settle_alone(const Assembly *assembly, local_index place, MeshSide *side, int zone) {
    const RawMesh *raw = assembly->raw;
    const MeshCell *cell = mesh_cell(assembly->mesh, place);
    if (side->boundary != NO_ZONE)
        zone = side->boundary;
    side->boundary = zone == NO_ZONE ? assembly->unnamed_zone : zone;
    if (assembly->trial)
        return true;
    if (zone == NO_ZONE ? !lies_on_periodic_side(assembly, cell, side)
                        : !raw->zones.items[zone].periodic)
        return true;
    Vector3 middle = side_middle(cell, side);
    return fail_at(assembly->error, raw->file,
                   zone == NO_ZONE ? assembly->lines[place] : raw->zones.items[zone].line,
                   "the periodic face at (%g, %g, %g) is unmatched: it has no partner on the "
                   "opposite side",
                   middle.at[0], middle.at[1], middle.at[2]);
}

static bool settle(const Assembly *assembly, local_index place, MeshSide *side,
                   const Answer *answer) {
    if (answer->outcome == ALONE)
        return settle_alone(assembly, place, side, answer->place);
    if (answer->outcome == CROWDED)
        return fail_at_cell(assembly, place, "has a face that three or more cells share");
    if (answer->outcome == OVERLAPPING)
        return fail_at_cell(assembly, place,
                            "overlaps a neighbour: one of the two is inverted or listed twice");
    side->neighbour = answer->cell;
    side->twin = (uint16_t)answer->place;
    memcpy(side->shift, answer->shift, sizeof side->shift);
    return true;
}

static void settle_sides(const Assembly *assembly, const Twin *twin, const Answer *replies) {
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        for (int own = 0; own < cell->side_count; own++, twin++) {
            MeshSide *side = &cell_sides(cell)[own];
            if (!side_is_open(assembly->raw, side))
                continue;
            Answer answer = {.cell = assembly->first_cell + twin->cell,
                             .place = twin->outcome == ALONE ? NO_ZONE : twin->place,
                             .outcome = twin->outcome};
            if (!settle(assembly, place, side, twin->outcome == AWAY ? replies++ : &answer))
                return;
        }
    }
}

bool connect_sides(Assembly *assembly) {
    VisitList visits = {};
    visit_for_faces(assembly, &visits);
    size_t faces = visits.count;
    Twin *twins = find_own_twins(assembly);
    visit_for_sides(assembly, twins, &visits);

    Route route = route_to_homes(assembly->comm, visits.count, visits.items, sizeof(Visit));
    Visit *received = route_deliver(&route, visits.items, sizeof(Visit));
    free(visits.items);
    Answer *answers = hold_meetings(assembly->raw, received, (int)route.received);
    free(received);
    Answer *replies = route_reply(&route, answers, sizeof(Answer));
    free(answers);
    route_free(&route);

    settle_sides(assembly, twins, replies + faces);
    free(replies);
    free(twins);
    return all_succeeded(assembly->comm, assembly->error);
}
