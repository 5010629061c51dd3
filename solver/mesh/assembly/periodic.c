// From pairs of periodic nodes to the root and shift of every node in the directory.
#include <string.h>

#include "solver/mesh/assembly/assembly.h"
#include "solver/mesh/assembly/periods.h"

// Roots travel one pair per round. A box's corners need three; the limit keeps shifts in 8 bits.
enum { MAX_ROUNDS = 16 };

// What one node of a pair learns from the other.
typedef struct {
    global_index id;
    Node node;
} Offer;

static bool measure_translations(const Assembly *assembly, const NodeSet *ends) {
    RawMesh *raw = assembly->raw;
    Vector3 *measured = NEW(Vector3, raw->pairings.count);
    for (size_t i = 0; i < raw->node_pairs.count; i++) {
        const RawPair *pair = &raw->node_pairs.items[i];
        const Node *copy =
            node_set_require(ends, pair->copy, raw->file, pair->line, assembly->error);
        const Node *master =
            node_set_require(ends, pair->master, raw->file, pair->line, assembly->error);
        if (copy && master && pair->leading)
            measured[pair->pairing] = vector_subtract(copy->position, master->position);
    }
    // One rank has each translation and the others zero bits.
    MPI_Allreduce(MPI_IN_PLACE, measured, 3 * (int)raw->pairings.count, MPI_UINT64_T, MPI_BOR,
                  assembly->comm);
    for (size_t i = 0; i < raw->pairings.count; i++)
        if (!raw->pairings.items[i].given)
            raw->pairings.items[i].translation = measured[i];
    free(measured);
    return all_succeeded(assembly->comm, assembly->error);
}

// Node `id` lies `sign * shift` from `other`.
static Offer offer_to(global_index id, const Node *other, const Shift *shift, int sign, long line) {
    Offer offer = {id, *other};
    offer.node.line = line;
    int steps = 0;
    int partners = 0;
    for (int period = 0; period < MAX_PERIODS; period++) {
        int step = sign * shift->periods[period];
        offer.node.shift[period] = (int8_t)(other->shift[period] + step);
        steps += abs(step);
        if (step)
            partners = 1 << (2 * period + (step > 0));
    }
    offer.node.partners = (uint8_t)(steps == 1 ? partners : 0);
    return offer;
}

// Returns the number of nodes, on all ranks, that took a lower root.
static global_index spread_roots(const Assembly *assembly, const NodeSet *ends,
                                 const Shift *shifts) {
    size_t count = assembly->raw->node_pairs.count;
    Offer *offers = NEW(Offer, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const RawPair *pair = &assembly->raw->node_pairs.items[i];
        const Shift *shift = &shifts[pair->pairing];
        offers[2 * i] =
            offer_to(pair->copy, node_set_get(ends, pair->master), shift, 1, pair->line);
        offers[2 * i + 1] =
            offer_to(pair->master, node_set_get(ends, pair->copy), shift, -1, pair->line);
    }
    Route route = route_to_homes(assembly->comm, 2 * count, offers, sizeof(Offer));
    Offer *received = route_deliver(&route, offers, sizeof(Offer));

    global_index changed = 0;
    for (const Offer *offer = received; offer < received + route.received; offer++) {
        Node *node = node_set_get(&assembly->directory, offer->id);
        node->shared = true;
        node->partners |= offer->node.partners;
        if (offer->node.root >= node->root)
            continue;
        node->root = offer->node.root;
        node->root_position = offer->node.root_position;
        node->line = offer->node.line;
        memcpy(node->shift, offer->node.shift, sizeof node->shift);
        changed++;
    }
    free(received);
    route_free(&route);
    free(offers);
    return comm_sum(assembly->comm, changed);
}

static bool find_roots(const Assembly *assembly, NodeSet *ends, const Shift *shifts) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!spread_roots(assembly, ends, shifts))
            return true;
        node_set_fetch(assembly->comm, &assembly->directory, ends);
    }
    return fail_at(assembly->error, assembly->raw->file, assembly->raw->pairings.items->line,
                   "periodic pairs form a chain of more than %d nodes", MAX_ROUNDS);
}

bool resolve_periodicity(Assembly *assembly) {
    RawMesh *raw = assembly->raw;
    if (!raw->pairings.count)
        return true;
    NodeSet ends = EMPTY_NODE_SET;
    for (size_t i = 0; i < raw->node_pairs.count; i++) {
        numbering_add(&ends.ids, &raw->node_pairs.items[i].copy);
        numbering_add(&ends.ids, &raw->node_pairs.items[i].master);
    }
    node_set_fetch(assembly->comm, &assembly->directory, &ends);

    Shift *shifts = NEW(Shift, raw->pairings.count);
    bool done = measure_translations(assembly, &ends) &&
                choose_periods(raw, assembly->mesh, shifts, assembly->error) &&
                find_roots(assembly, &ends, shifts);
    free(shifts);
    node_set_free(&ends);
    CLEAR(raw->node_pairs);
    return done;
}
