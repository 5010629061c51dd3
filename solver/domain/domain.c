#include "solver/domain/domain.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

static int by_id(const void *a, const void *b) {
    global_index first = ((const CellAddress *)a)->id;
    global_index second = ((const CellAddress *)b)->id;
    return (first > second) - (first < second);
}

static int by_rank_and_id(const void *a, const void *b) {
    int difference = ((const CellAddress *)a)->rank - ((const CellAddress *)b)->rank;
    return difference ? difference : by_id(a, b);
}

static size_t stretch_of(const Domain *domain, global_index id) {
    return (size_t)(id - domain->addresses->id) >> domain->stretches.shift;
}

// With about one address in each, a search costs two misses of the cache.
static void index_stretches(Domain *domain) {
    local_index count = domain->owned_count;
    if (count == 0)
        return;
    while (stretch_of(domain, domain->addresses[count - 1].id) >= (size_t)count)
        domain->stretches.shift++;
    local_index *starts = domain->stretches.starts = NEW(local_index, count + 1);
    for (local_index at = 0; at < count; at++)
        starts[stretch_of(domain, domain->addresses[at].id) + 1]++;
    for (local_index at = 0; at < count; at++)
        starts[at + 1] += starts[at];
}

static const CellAddress *find_among(const CellAddress *first, local_index count, global_index id) {
    return bsearch(&(CellAddress){.id = id}, first, (size_t)count, sizeof *first, by_id);
}

const CellAddress *domain_find(const Domain *domain, global_index id) {
    local_index owned = domain->owned_count;
    const CellAddress *found = nullptr;
    if (owned > 0 && id >= domain->addresses->id && stretch_of(domain, id) < (size_t)owned) {
        const local_index *start = domain->stretches.starts + stretch_of(domain, id);
        found = find_among(domain->addresses + start[0], start[1] - start[0], id);
    }
    return found ? found
                 : find_among(domain->addresses + owned, domain->mesh.cell_count - owned, id);
}

// Links the cells from `first_new` on, and the layer before them. Their addresses are in place.
static void link_layer(Domain *domain, local_index first_new) {
    const Mesh *mesh = &domain->mesh;
    RESERVE(domain->link_start, domain->link_start_capacity, mesh->cell_count + 1);
    domain->link_start[0] = 0;
    RESERVE(domain->ids, domain->id_capacity, mesh->cell_count);
    for (local_index cell = first_new; cell < mesh->cell_count; cell++) {
        domain->link_start[cell + 1] = domain->link_start[cell] + mesh_cell(mesh, cell)->side_count;
        domain->ids[cell] = mesh_cell(mesh, cell)->id;
    }
    RESERVE(domain->links, domain->link_capacity, domain->link_start[mesh->cell_count]);

#pragma omp parallel for
    for (local_index cell = domain->outer_start; cell < mesh->cell_count; cell++) {
        const MeshSide *sides = cell_sides(mesh_cell(mesh, cell));
        Link *links = domain->links + domain->link_start[cell];
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            if (cell < first_new && links[side].cell != NOT_FETCHED)
                continue;
            links[side].cell = NO_CELL;
            memcpy(links[side].shift, sides[side].shift, sizeof links[side].shift);
            if (sides[side].neighbour != NO_CELL) {
                const CellAddress *address = domain_find(domain, sides[side].neighbour);
                links[side].cell = address ? address->cell : NOT_FETCHED;
            }
        }
    }
    domain->outer_start = first_new;
}

Domain domain_create(MPI_Comm comm, Mesh mesh) {
    Domain domain = {.comm = comm, .mesh = mesh, .owned_count = mesh.cell_count, .near_count = -1};
    int rank = comm_rank(comm);
    RESERVE(domain.addresses, domain.address_capacity, mesh.cell_count);
    for (local_index cell = 0; cell < mesh.cell_count; cell++)
        domain.addresses[cell] = (CellAddress){mesh_cell(&mesh, cell)->id, cell, rank};
    qsort(domain.addresses, (size_t)mesh.cell_count, sizeof *domain.addresses, by_id);
    index_stretches(&domain);
    link_layer(&domain, 0);
    return domain;
}

// Appends the addresses of the next layer, by rank and id, and returns how many there are.
static size_t address_next_layer(Domain *domain) {
    size_t held = (size_t)domain->mesh.cell_count;
    size_t count = 0;
    for (local_index cell = domain->outer_start; cell < domain->mesh.cell_count; cell++) {
        const MeshSide *sides = cell_sides(mesh_cell(&domain->mesh, cell));
        for (int side = 0; side < domain_side_count(domain, cell); side++) {
            if (domain_links(domain, cell)[side].cell != NOT_FETCHED)
                continue;
            RESERVE(domain->addresses, domain->address_capacity, held + count + 1);
            domain->addresses[held + count++] =
                (CellAddress){sides[side].neighbour, NO_CELL, sides[side].neighbour_rank};
        }
    }
    CellAddress *layer = domain->addresses + held;
    qsort(layer, count, sizeof *layer, by_rank_and_id);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct > 0 && layer[i].id == layer[distinct - 1].id)
            continue;
        layer[distinct] = layer[i];
        layer[distinct].cell = (local_index)(held + distinct);
        distinct++;
    }
    return distinct;
}

void domain_grow(Domain *domain) {
    local_index first_new = domain->mesh.cell_count;
    size_t count = address_next_layer(domain);
    const CellAddress *layer = domain->addresses + first_new;
    int *owners = NEW(int, count);
    for (size_t i = 0; i < count; i++)
        owners[i] = layer[i].rank;
    Route route = route_create(domain->comm, count, owners);
    CellAddress *wanted = route_deliver(&route, layer, sizeof *layer);

    local_index *cells = NEW(local_index, route.received);
    int *askers = NEW(int, route.received);
    for (int rank = 0, i = 0; rank < comm_size(domain->comm); rank++) {
        for (int end = i + route.receive_count[rank]; i < end; i++) {
            cells[i] = domain_find(domain, wanted[i].id)->cell;
            askers[i] = rank;
        }
    }
    // They arrive by rank and in the order asked, which is the order of `layer`.
    mesh_send_cells(domain->comm, &domain->mesh, route.received, cells, askers, &domain->mesh);
    qsort(domain->addresses + domain->owned_count,
          (size_t)(domain->mesh.cell_count - domain->owned_count), sizeof *layer, by_id);
    link_layer(domain, first_new);
    if (domain->near_count < 0)
        domain->near_count = domain->mesh.cell_count;

    free(askers);
    free(cells);
    free(wanted);
    free(owners);
    route_free(&route);
}

void domain_free(Domain *domain) {
    mesh_free(&domain->mesh);
    free(domain->link_start);
    free(domain->links);
    free(domain->addresses);
    free(domain->ids);
    free(domain->stretches.starts);
    *domain = (Domain){};
}
