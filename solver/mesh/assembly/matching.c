// Pairs faces by where they lie, for sources that say which faces have partners but not which.
#include <inttypes.h>
#include <string.h>

#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/measure.h"

// Partners' middles may each miss by this fraction of the face's width. Snapping checks the nodes.
static constexpr double REACH = 0.05;
// Two boundaries closer than this fraction of their extent are joined rather than periodic.
static constexpr double COINCIDENT = 1e-9;

// A face, as the small box round its middle in which its partner's must lie.
typedef struct {
    Bounds bounds;
    global_index face;
    bool master;
} Spot;

typedef struct {
    LIST_OF(Spot) spots;
    Bounds bounds; // of the faces' nodes, on all ranks
    global_index faces;
} Patch;

static Spot spot_of(const RawFace *face, const Vector3 *points) {
    Vector3 middle = {};
    Vector3 twice_area = {};
    double longest = 0;
    for (int vertex = 0; vertex < face->node_count; vertex++) {
        Vector3 next = points[next_vertex(vertex, face->node_count)];
        Vector3 edge = vector_subtract(next, points[vertex]);
        middle = vector_add(middle, vector_scale(1.0 / face->node_count, next));
        twice_area = vector_add(twice_area, vector_cross(vector_subtract(next, *points), edge));
        longest = fmax(longest, vector_length(edge));
    }
    double width =
        face->node_count == 2 || longest == 0 ? longest : vector_length(twice_area) / (2 * longest);
    return (Spot){bounds_widened((Bounds){middle, middle}, REACH * width), face->id, false};
}

// Collective. The faces of the zones that are `chosen`, [zones.count], which become periodic.
static Patch gather_patch(const Assembly *assembly, const bool *chosen) {
    RawMesh *raw = assembly->raw;
    for (size_t zone = 0; zone < raw->zones.count; zone++)
        raw->zones.items[zone].periodic |= chosen[zone];
    FaceList faces = {};
    FOR_EACH_FACE(face, &raw->faces) {
        if (face->zone != NO_ZONE && chosen[face->zone])
            face_list_add(&faces, face, face->nodes);
    }
    NodeSet nodes = EMPTY_NODE_SET;
    node_set_add_faces(&nodes, &faces);
    node_set_fetch(assembly->comm, &assembly->directory, &nodes);

    Patch patch = {.bounds = node_set_bounds(assembly->comm, &nodes)};
    Vector3 points[MAX_FACE_VERTICES] = {};
    FOR_EACH_FACE(face, &faces) {
        for (int vertex = 0; vertex < face->node_count; vertex++) {
            const Node *node = node_set_require(&nodes, face->nodes[vertex], raw->file, face->line,
                                                assembly->error);
            points[vertex] = node ? node->position : (Vector3){};
        }
        APPEND(patch.spots, spot_of(face, points));
    }
    patch.faces = comm_sum(assembly->comm, (global_index)patch.spots.count);
    node_set_free(&nodes);
    free(faces.items);
    return patch;
}

static void pair_spots(const void *first, const void *second, void *context) {
    RawMesh *raw = context;
    const Spot *master = ((const Spot *)first)->master ? first : second;
    const Spot *copy = master == first ? second : first;
    if (master->master && !copy->master && master->face != copy->face)
        APPEND(raw->face_pairs, (RawPair){.master = master->face,
                                          .copy = copy->face,
                                          .pairing = (int32_t)raw->pairings.count});
}

// Collective. Adds a pairing of the faces that meet once the masters are moved, if any do, and
// returns their number. The translation need only be near: the period is measured on the nodes.
static global_index match(const Assembly *assembly, const Patch *masters, const Patch *copies,
                          Vector3 translation) {
    RawMesh *raw = assembly->raw;
    size_t count = masters->spots.count + copies->spots.count;
    Spot *spots = NEW(Spot, count);
    for (size_t i = 0; i < masters->spots.count; i++) {
        const Spot *spot = &masters->spots.items[i];
        Bounds moved = {vector_add(spot->bounds.lowest, translation),
                        vector_add(spot->bounds.highest, translation)};
        spots[i] = (Spot){moved, spot->face, true};
    }
    for (size_t i = 0; i < copies->spots.count; i++)
        spots[masters->spots.count + i] = copies->spots.items[i];
    size_t first = raw->face_pairs.count;
    meet_intersecting(assembly->comm, count, spots, sizeof *spots, pair_spots, raw);
    free(spots);

    global_index leader = INT64_MAX;
    for (size_t i = first; i < raw->face_pairs.count; i++)
        if (raw->face_pairs.items[i].master < leader)
            leader = raw->face_pairs.items[i].master;
    MPI_Allreduce(MPI_IN_PLACE, &leader, 1, MPI_INT64_T, MPI_MIN, assembly->comm);
    for (size_t i = first; i < raw->face_pairs.count; i++)
        raw->face_pairs.items[i].leading = raw->face_pairs.items[i].master == leader;
    if (leader != INT64_MAX)
        APPEND(raw->pairings, (RawPairing){.given = vector_length(translation) == 0});
    return comm_sum(assembly->comm, (global_index)(raw->face_pairs.count - first));
}

// The distinct names of the zones that have faces. Release with free().
static char *list_boundaries(const Assembly *assembly) {
    const RawMesh *raw = assembly->raw;
    int *used = NEW(int, raw->zones.count);
    FOR_EACH_FACE(face, &raw->faces) {
        if (face->zone != NO_ZONE)
            used[face->zone] = 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, used, (int)raw->zones.count, MPI_INT, MPI_MAX, assembly->comm);
    char *list = NEW(char, raw->zones.count *(BOUNDARY_NAME_SIZE + 2) + 1);
    char *end = list;
    for (size_t zone = 0; zone < raw->zones.count; zone++) {
        const char *name = raw->zones.items[zone].name;
        for (size_t earlier = 0; earlier < zone; earlier++)
            used[zone] &= !used[earlier] || strcmp(raw->zones.items[earlier].name, name) != 0;
        if (used[zone] && *name)
            end = stpcpy(stpcpy(end, end == list ? "" : ", "), name);
    }
    free(used);
    return list;
}

static Patch named_patch(const Assembly *assembly, const char *name) {
    const RawMesh *raw = assembly->raw;
    bool *chosen = NEW(bool, raw->zones.count);
    for (size_t zone = 0; zone < raw->zones.count; zone++)
        chosen[zone] = !strcmp(raw->zones.items[zone].name, name);
    Patch patch = gather_patch(assembly, chosen);
    free(chosen);
    if (!patch.faces) {
        char *known = list_boundaries(assembly);
        error_set_at(assembly->error, raw->file, 0,
                     "mesh.periodic_pairs names '%s', which is not a boundary; the mesh has: %s",
                     name, *known ? known : "none");
        free(known);
    }
    return patch;
}

static bool match_named(const Assembly *assembly, const char *name, const char *other) {
    const char *file = assembly->raw->file;
    if (!other || !strcmp(name, other))
        return fail_at(assembly->error, file, 0,
                       "mesh.periodic_pairs needs another boundary to go with '%s'", name);
    Patch masters = named_patch(assembly, name);
    Patch copies = named_patch(assembly, other);
    if (all_succeeded(assembly->comm, assembly->error)) {
        Vector3 apart = vector_subtract(copies.bounds.lowest, masters.bounds.lowest);
        Vector3 extent = vector_subtract(masters.bounds.highest, masters.bounds.lowest);
        if (vector_length(apart) < COINCIDENT * vector_length(extent))
            apart = (Vector3){};
        global_index pairs = match(assembly, &masters, &copies, apart);
        if (pairs != masters.faces || pairs != copies.faces)
            error_set_at(assembly->error, file, 0,
                         "periodic faces are unmatched: '%s' has %" PRId64 " faces and '%s' has "
                         "%" PRId64 ", of which %" PRId64 " meet under the translation (%g, %g, "
                         "%g); the two must be meshed alike, and not rotated",
                         name, masters.faces, other, copies.faces, pairs, apart.at[0], apart.at[1],
                         apart.at[2]);
    }
    free(masters.spots.items);
    free(copies.spots.items);
    return assembly->error->status == STATUS_PASSED;
}

static void match_across_box(const Assembly *assembly) {
    const RawMesh *raw = assembly->raw;
    bool *chosen = NEW(bool, raw->zones.count);
    bool any = false;
    for (size_t zone = 0; zone < raw->zones.count; zone++)
        any |= chosen[zone] = raw->zones.items[zone].across_box;
    Patch patch = any ? gather_patch(assembly, chosen) : (Patch){};
    for (int axis = 0; patch.faces && axis < raw->dimension; axis++) {
        Vector3 across = {};
        across.at[axis] = patch.bounds.highest.at[axis] - patch.bounds.lowest.at[axis];
        match(assembly, &patch, &patch, across);
    }
    free(patch.spots.items);
    free(chosen);
}

bool match_periodic_zones(Assembly *assembly) {
    match_across_box(assembly);
    const char *pairs = assembly->raw->periodic_pairs;
    char *names = format_text("%s", pairs ? pairs : "");
    char *rest = nullptr;
    const char *name = strtok_r(names, " \t", &rest);
    while (name && match_named(assembly, name, strtok_r(nullptr, " \t", &rest)))
        name = strtok_r(nullptr, " \t", &rest);
    free(names);
    return all_succeeded(assembly->comm, assembly->error);
}

void match_seams(const Assembly *assembly, int zone) {
    const RawMesh *raw = assembly->raw;
    bool *chosen = NEW(bool, raw->zones.count);
    chosen[zone] = true;
    Patch patch = gather_patch(assembly, chosen);
    for (size_t seam = 0; seam < raw->seams.count; seam++)
        match(assembly, &patch, &patch, raw->seams.items[seam]);
    free(patch.spots.items);
    free(chosen);
}
