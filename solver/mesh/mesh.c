#include "solver/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

const char *const BOUNDARY_KIND_NAMES[] = {
    [KIND_UNKNOWN] = "unknown",   [KIND_WALL] = "wall",           [KIND_SLIP_WALL] = "slip-wall",
    [KIND_SYMMETRY] = "symmetry", [KIND_FAR_FIELD] = "far-field", [KIND_INFLOW] = "inflow",
    [KIND_OUTFLOW] = "outflow"};

// Takes the record that starts at the end of `words` into the cell list.
static void register_cell(Mesh *mesh, size_t words) {
    RESERVE(mesh->cell_start, mesh->cell_capacity, mesh->cell_count + 1);
    mesh->cell_start[mesh->cell_count++] = mesh->word_count;
    mesh->word_count += words;
}

MeshCell *mesh_add_cell(Mesh *mesh, global_index id, int corner_count, int side_count,
                        int vertex_count) {
    size_t bytes = sizeof(MeshCell) + (size_t)corner_count * sizeof(MeshCorner) +
                   (size_t)side_count * sizeof(MeshSide) + (size_t)vertex_count * sizeof(uint16_t);
    size_t words = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    RESERVE(mesh->words, mesh->word_capacity, mesh->word_count + words);
    MeshCell *cell = memset(mesh->words + mesh->word_count, 0, words * sizeof(uint64_t));
    *cell = (MeshCell){id, (uint32_t)words, (uint16_t)corner_count, (uint16_t)side_count};
    register_cell(mesh, words);
    return cell;
}

void mesh_send_cells(MPI_Comm comm, const Mesh *from, size_t count, const local_index *cells,
                     const int *destination, Mesh *to) {
    int ranks = comm_size(comm);
    size_t *words = NEW(size_t, ranks);
    for (size_t i = 0; i < count; i++)
        words[destination[i]] += mesh_cell(from, cells[i])->words;
    Route route = route_create_sorted(comm, words);

    uint64_t *packed = NEW(uint64_t, route.sent);
    for (int rank = 0; rank < ranks; rank++)
        words[rank] = (size_t)route.send_start[rank];
    for (size_t i = 0; i < count; i++) {
        const MeshCell *cell = mesh_cell(from, cells[i]);
        memcpy(packed + words[destination[i]], cell, cell->words * sizeof(uint64_t));
        words[destination[i]] += cell->words;
    }

    size_t end = to->word_count + route.received;
    RESERVE(to->words, to->word_capacity, end);
    route_deliver_sorted(&route, packed, sizeof(uint64_t), to->words + to->word_count);
    while (to->word_count < end)
        register_cell(to, ((const MeshCell *)(to->words + to->word_count))->words);
    route_free(&route);
    free(packed);
    free(words);
}

Hash mesh_hash(MPI_Comm comm, const Mesh *mesh) {
    Hash sum = {};
    for (local_index place = 0; place < mesh->cell_count; place++) {
        const MeshCell *cell = mesh_cell(mesh, place);
        hash_add(&sum, hash_bytes((uint64_t)cell->id, cell, cell->words * sizeof *mesh->words));
    }
    return hash_total(comm, sum);
}

Mesh mesh_empty_like(const Mesh *mesh) {
    Mesh empty = {.dimension = mesh->dimension,
                  .global_cells = mesh->global_cells,
                  .corners_only = mesh->corners_only,
                  .period_count = mesh->period_count,
                  .boundary_count = mesh->boundary_count,
                  .boundaries = NEW(MeshBoundary, mesh->boundary_count)};
    memcpy(empty.periods, mesh->periods, sizeof empty.periods);
    for (int boundary = 0; boundary < mesh->boundary_count; boundary++)
        empty.boundaries[boundary] = mesh->boundaries[boundary];
    return empty;
}

Mesh mesh_copy(const Mesh *mesh) {
    Mesh copy = mesh_empty_like(mesh);
    RESERVE(copy.words, copy.word_capacity, mesh->word_count);
    memcpy(copy.words, mesh->words, mesh->word_count * sizeof *mesh->words);
    for (local_index cell = 0; cell < mesh->cell_count; cell++)
        register_cell(&copy, mesh_cell(mesh, cell)->words);
    return copy;
}

void mesh_free(Mesh *mesh) {
    free(mesh->boundaries);
    free(mesh->cell_start);
    free(mesh->words);
    *mesh = (Mesh){};
}
