// Sides are sorted by one of their nodes, their host, and paired within each host's short list. A
// mesher's numbering has no locality, so no step here waits on a chain of reads from memory.
#include "solver/mesh/assembly/twins.h"

#include <string.h>

enum { NO_HOST = INT32_MAX, SHARED = 1, SIDES_AHEAD = 16 };

typedef struct {
    uint64_t key;  // a hash of the vertices, in any order
    uint32_t side; // among all sides of this rank
    local_index cell;
    uint16_t place;
    uint16_t turn; // a hash of the edges, which reversing them negates
} Guest;

typedef struct {
    const Assembly *assembly;
    uint64_t *names;    // [nodes] a hash of the root and its shift, with the lowest bit for SHARED
    local_index *hosts; // [sides]
    uint32_t *ends;     // [nodes] of each host's guests
    size_t side_count;
} Sorting;

static uint64_t *name_nodes(const NodeSet *nodes) {
    uint64_t *names = NEW(uint64_t, nodes->ids.count);
    for (size_t at = 0; at < nodes->ids.count; at++) {
        const Node *node = &nodes->nodes[at];
        uint64_t shift = 0;
        memcpy(&shift, node->shift, sizeof node->shift);
        names[at] = scramble(scramble((uint64_t)node->root) ^ shift) << 1 | node->shared;
    }
    return names;
}

static local_index host_of(const Sorting *sorting, const MeshCell *cell, const MeshSide *side,
                           const local_index *nodes) {
    local_index host = NO_HOST;
    const uint16_t *vertices = side_vertices(cell, side);
    for (int vertex = 0; vertex < side->vertex_count; vertex++) {
        local_index node = nodes[vertices[vertex]];
        node = sorting->names[node] & SHARED ? NO_HOST : node;
        host = node < host ? node : host;
    }
    return side_is_open(sorting->assembly->raw, side) ? host : NO_HOST;
}

// Leaves in `ends` where each host's guests start, and returns their number.
static uint32_t choose_hosts(Sorting *sorting) {
    const Assembly *assembly = sorting->assembly;
    const local_index *nodes = assembly->corner_nodes;
    LIST_OF(local_index) hosts = {};
    RESERVE(hosts.items, hosts.capacity, assembly->share);
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        for (int side = 0; side < cell->side_count; side++)
            APPEND(hosts, host_of(sorting, cell, &cell_sides(cell)[side], nodes));
        nodes += cell->corner_count;
    }
    for (size_t side = 0; side < hosts.count; side++)
        if (hosts.items[side] != NO_HOST)
            sorting->ends[hosts.items[side]]++;
    sorting->hosts = hosts.items;
    sorting->side_count = hosts.count;
    uint32_t total = 0;
    for (size_t node = 0; node < assembly->nodes.ids.count; node++) {
        total += sorting->ends[node];
        sorting->ends[node] = total - sorting->ends[node];
    }
    return total;
}

static void describe_side(const Sorting *sorting, const MeshCell *cell, const local_index *nodes,
                          Guest *guest) {
    const MeshSide *side = &cell_sides(cell)[guest->place];
    const uint16_t *vertices = side_vertices(cell, side);
    int count = side->vertex_count;
    uint64_t from = sorting->names[nodes[vertices[count - 1]]];
    for (int vertex = 0; vertex < count; vertex++) {
        uint64_t to = sorting->names[nodes[vertices[vertex]]];
        guest->key += to;
        if (count > 2 || vertex > 0)
            guest->turn =
                (uint16_t)(guest->turn + (from >> 16) * (to >> 32) - (to >> 16) * (from >> 32));
        from = to;
    }
}

static Guest *sort_guests(Sorting *sorting) {
    const Assembly *assembly = sorting->assembly;
    uint32_t count = choose_hosts(sorting);
    Guest *guests = NEW(Guest, count);
    const local_index *nodes = assembly->corner_nodes;
    const local_index *hosts = sorting->hosts;
    uint32_t side = 0;
    for (local_index place = 0; place < assembly->share; place++) {
        const MeshCell *cell = mesh_cell(assembly->mesh, place);
        for (uint16_t own = 0; own < cell->side_count; own++, side++) {
            if (side + SIDES_AHEAD < sorting->side_count && hosts[side + SIDES_AHEAD] != NO_HOST)
                __builtin_prefetch(&guests[sorting->ends[hosts[side + SIDES_AHEAD]]], true);
            if (hosts[side] == NO_HOST)
                continue;
            Guest guest = {.side = side, .cell = place, .place = own};
            describe_side(sorting, cell, nodes, &guest);
            guests[sorting->ends[hosts[side]]++] = guest;
        }
        nodes += cell->corner_count;
    }
    return guests;
}

typedef struct {
    const Guest *first, *second;
} Seat;

static void seat_guest(const Guest *guest, Seat *seats, size_t seat_count, Twin *twins) {
    size_t at = guest->key >> 32 & (seat_count - 1);
    while (seats[at].first && seats[at].first->key != guest->key)
        at = (at + 1) & (seat_count - 1);
    const Guest *first = seats[at].first;
    if (!first) {
        seats[at].first = guest;
        twins[guest->side].outcome = ALONE;
    } else if (seats[at].second) {
        twins[first->side].outcome = twins[seats[at].second->side].outcome =
            twins[guest->side].outcome = CROWDED;
    } else {
        seats[at].second = guest;
        uint8_t outcome = (uint16_t)(first->turn + guest->turn) == 0 ? PAIRED : OVERLAPPING;
        twins[first->side] = (Twin){guest->cell, guest->place, outcome};
        twins[guest->side] = (Twin){first->cell, first->place, outcome};
    }
}

Twin *find_own_twins(const Assembly *assembly) {
    size_t nodes = assembly->nodes.ids.count;
    Sorting sorting = {assembly, name_nodes(&assembly->nodes), .ends = NEW(uint32_t, nodes)};
    Guest *guests = sort_guests(&sorting);
    free(sorting.hosts);
    free(sorting.names);

    Twin *twins = NEW(Twin, sorting.side_count);
    Seat *seats = nullptr;
    size_t capacity = 0;
    for (size_t node = 0, at = 0; node < nodes; node++) {
        size_t seat_count = 1;
        while (seat_count < 2 * (sorting.ends[node] - at))
            seat_count *= 2;
        RESERVE(seats, capacity, seat_count);
        memset(seats, 0, seat_count * sizeof *seats);
        for (; at < sorting.ends[node]; at++) {
            if (at + SIDES_AHEAD < sorting.ends[nodes - 1])
                __builtin_prefetch(&twins[guests[at + SIDES_AHEAD].side], true);
            seat_guest(&guests[at], seats, seat_count, twins);
        }
    }
    free(seats);
    free(guests);
    free(sorting.ends);
    return twins;
}
