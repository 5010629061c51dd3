// A rank's own cells and the layers of ghost cells around them, linked by local index.
// A periodic image is not a cell of its own: it is a link with a shift.
#pragma once

#include "solver/mesh/mesh.h"

enum { NOT_FETCHED = -2 }; // a neighbour beyond the outermost ghost layer

typedef struct {
    local_index cell; // or NO_CELL, or NOT_FETCHED
    int8_t shift[MAX_PERIODS];
} Link;

typedef struct {
    global_index id;
    local_index cell;
    int rank;
} CellAddress;

typedef struct {
    MPI_Comm comm;
    Mesh mesh;               // owned cells, then each ghost layer in turn
    local_index owned_count; // cells before the ghosts
    local_index outer_start; // first cell of the outermost layer
    local_index near_count;  // owned cells and their face neighbours, once a layer has been added
    size_t *link_start;      // [cells + 1]
    Link *links;             // one for each side
    CellAddress *addresses;  // [cells]: the owned ones by id, then the ghosts by id
    global_index *ids;       // [cells], closer together than in the cells' records
    // Where the owned addresses start for each stretch of 2^shift ids, from the least on.
    struct {
        local_index *starts; // [owned cells + 1]
        int shift;
    } stretches;
    size_t id_capacity, link_start_capacity, link_capacity, address_capacity;
} Domain;

// Takes over a partitioned mesh.
Domain domain_create(MPI_Comm comm, Mesh mesh);

// Collective. Adds the next layer of ghosts.
void domain_grow(Domain *domain);

// The address of a cell that this rank holds, or null.
const CellAddress *domain_find(const Domain *domain, global_index id);

void domain_free(Domain *domain);

// [side_count], in the order of the cell's sides.
static inline const Link *domain_links(const Domain *domain, local_index cell) {
    return domain->links + domain->link_start[cell];
}

static inline int domain_side_count(const Domain *domain, local_index cell) {
    return (int)(domain->link_start[cell + 1] - domain->link_start[cell]);
}

// Orders images of cells: by id, then by shift. Negative if a comes first.
static inline int compare_images(const Domain *domain, Link a, Link b) {
    if (a.cell != b.cell)
        return domain->ids[a.cell] < domain->ids[b.cell] ? -1 : 1;
    for (int period = 0; period < MAX_PERIODS; period++)
        if (a.shift[period] != b.shift[period])
            return a.shift[period] - b.shift[period];
    return 0;
}
