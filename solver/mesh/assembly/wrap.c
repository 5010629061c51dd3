// Pairs the nodes on opposite sides of the bounding box, for a file that does not say how its
// boundary is closed. Gmsh 4.8 writes such files in format 2.2: once there is a physical group, it
// leaves out the periodicity of surfaces that are in none.
#include <inttypes.h>

#include "solver/mesh/assembly/assembly.h"

// As fractions of the box's extent.
static constexpr double ON_PLANE = 1e-9;
static constexpr double BIN_WIDTH = 1e-6;

// A node on one of the two sides, filed under a square bin of that side.
typedef struct {
    int64_t bin;
    global_index node;
    long line;
    bool far;
} Entry;

// From 0 to 1 across the box.
static double fraction(const Bounds *box, const Node *node, int axis) {
    double part = (node->position.at[axis] - box->lowest.at[axis]) /
                  (box->highest.at[axis] - box->lowest.at[axis]);
    return isfinite(part) ? part : 0;
}

// A far node goes in its nearest bin and a near one in the four around it, so that rounding cannot
// part them. Returns what this rank receives.
static Entry *exchange_entries(const Assembly *assembly, const Bounds *box, int axis,
                               size_t *count) {
    LIST_OF(Entry) entries = {};
    for (size_t place = 0; place < assembly->directory.ids.count; place++) {
        const Node *node = &assembly->directory.nodes[place];
        bool far = fraction(box, node, axis) > 1 - ON_PLANE;
        if (!far && fraction(box, node, axis) > ON_PLANE)
            continue;
        int64_t row = (int64_t)(fraction(box, node, (axis + 1) % 3) / BIN_WIDTH + 0.5 * far);
        int64_t column = (int64_t)(fraction(box, node, (axis + 2) % 3) / BIN_WIDTH + 0.5 * far);
        for (int around = 0; around < (far ? 1 : 4); around++)
            APPEND(entries, (Entry){((row + around / 2) << 32) + column + around % 2, node->root,
                                    node->line, far});
    }
    Route route = route_to_homes(assembly->comm, entries.count, entries.items, sizeof(Entry));
    Entry *received = route_deliver(&route, entries.items, sizeof(Entry));
    *count = route.received;
    route_free(&route);
    free(entries.items);
    return received;
}

static void wrap_axis(const Assembly *assembly, const Bounds *box, int axis) {
    RawMesh *raw = assembly->raw;
    RawPairing pairing = {.given = true};
    pairing.translation.at[axis] = box->highest.at[axis] - box->lowest.at[axis];
    APPEND(raw->pairings, pairing);

    size_t count = 0;
    Entry *entries = exchange_entries(assembly, box, axis, &count);
    Numbering bins = {.key_words = 1};
    global_index *masters = NEW(global_index, count);
    for (const Entry *entry = entries; entry < entries + count; entry++)
        if (!entry->far)
            masters[numbering_add(&bins, &entry->bin)] = entry->node;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (!entry->far)
            continue;
        local_index bin = numbering_find(&bins, &entry->bin);
        if (bin == NO_KEY)
            error_set_at(assembly->error, raw->file, entry->line,
                         "periodic faces are unmatched: the case is periodic along %c, but node "
                         "%" PRId64 " has no partner on the opposite side of the mesh",
                         "xyz"[axis], entry -> node);
        else
            APPEND(raw->node_pairs, (RawPair){.master = masters[bin],
                                              .copy = entry->node,
                                              .line = entry->line,
                                              .pairing = (int32_t)raw->pairings.count - 1});
    }
    free(masters);
    numbering_free(&bins);
    free(entries);
}

bool wrap_bare_mesh(Assembly *assembly) {
    const RawMesh *raw = assembly->raw;
    for (size_t zone = 0; zone < raw->zones.count; zone++)
        if (raw->zones.items[zone].name[0])
            return true;
    if (raw->pairings.count)
        return true;
    Bounds box = node_set_bounds(assembly->comm, &assembly->directory);
    for (int axis = 0; axis < raw->dimension; axis++)
        if (raw->wrap[axis])
            wrap_axis(assembly, &box, axis);
    return all_succeeded(assembly->comm, assembly->error);
}
