// A rank's share of a mesh. Each cell is one self-contained record that lists its corners and its
// sides (a side is a face as one cell sees it), of any number, so moving a cell is one copy.
// A record depends on the mesh source alone, never on the number of ranks.
#pragma once

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#include "solver/base/hash.h"
#include "solver/base/index.h"
#include "solver/base/vector3.h"

enum { NO_CELL = -1, NO_BOUNDARY = -1, MAX_PERIODS = 3, BOUNDARY_NAME_SIZE = 128 };

#define CORNERS_ONLY_NOTE "elements of higher order were reduced to their corners"

typedef struct {
    global_index node;
    Vector3 position;
} MeshCorner;

typedef struct {
    global_index neighbour; // NO_CELL on a boundary; across a periodic pair it may be this cell
    int32_t neighbour_rank; // set by the partitioner
    int32_t boundary;       // index into Mesh.boundaries, or NO_BOUNDARY
    uint16_t twin;          // this face's place among the neighbour's sides
    uint16_t first_vertex;  // into the cell's vertex list
    uint8_t vertex_count;
    // The neighbour touches this side once it is moved by the sum of shift[k] * Mesh.periods[k].
    int8_t shift[MAX_PERIODS];
} MeshSide;

// Followed in memory by its corners, its sides and its vertex list.
typedef struct {
    global_index id;
    uint32_t words; // size of the whole record, in 8-byte words
    uint16_t corner_count, side_count;
} MeshCell;

// What the mesh file says that a boundary is.
typedef enum {
    KIND_UNKNOWN,
    KIND_WALL,
    KIND_SLIP_WALL,
    KIND_SYMMETRY,
    KIND_FAR_FIELD,
    KIND_INFLOW,
    KIND_OUTFLOW,
} BoundaryKind;

extern const char *const BOUNDARY_KIND_NAMES[KIND_OUTFLOW + 1];

typedef struct {
    char name[BOUNDARY_NAME_SIZE];
    BoundaryKind kind;
} MeshBoundary;

typedef struct {
    // The same on all ranks.
    int dimension;
    global_index global_cells;
    int period_count;
    Vector3 periods[MAX_PERIODS];
    int boundary_count; // those with faces that are not periodic
    MeshBoundary *boundaries;
    bool corners_only; // the file has elements of higher order: tell the user CORNERS_ONLY_NOTE

    local_index cell_count;
    size_t *cell_start; // [cell_count] into `words`
    uint64_t *words;
    size_t word_count, word_capacity, cell_capacity;
} Mesh;

static inline MeshCell *mesh_cell(const Mesh *mesh, local_index cell) {
    return (MeshCell *)(mesh->words + mesh->cell_start[cell]);
}

static inline MeshCorner *cell_corners(const MeshCell *cell) {
    return (MeshCorner *)(cell + 1);
}

static inline MeshSide *cell_sides(const MeshCell *cell) {
    return (MeshSide *)(cell_corners(cell) + cell->corner_count);
}

// [side->vertex_count] places among the cell's corners, anticlockwise as seen from outside.
static inline uint16_t *side_vertices(const MeshCell *cell, const MeshSide *side) {
    return (uint16_t *)(cell_sides(cell) + cell->side_count) + side->first_vertex;
}

static inline Vector3 side_position(const MeshCell *cell, const MeshSide *side, int vertex) {
    return cell_corners(cell)[side_vertices(cell, side)[vertex]].position;
}

static inline Vector3 mesh_translation(const Mesh *mesh, const int8_t shift[MAX_PERIODS]) {
    Vector3 sum = {};
    for (int period = 0; period < mesh->period_count; period++)
        sum = vector_add(sum, vector_scale(shift[period], mesh->periods[period]));
    return sum;
}

// Appends a zeroed record with room for the given lists; `vertex_count` is the sum over its sides.
// Pointers to earlier records become invalid.
MeshCell *mesh_add_cell(Mesh *mesh, global_index id, int corner_count, int side_count,
                        int vertex_count);

// Collective. Sends a copy of from's cells[i] to rank destination[i], and appends what this rank
// receives to `to`, by source rank and in the order sent. `to` may be `from`.
void mesh_send_cells(MPI_Comm comm, const Mesh *from, size_t count, const local_index *cells,
                     const int *destination, Mesh *to);

// Collective. Of the records, so take it before the partitioner writes ranks into them.
Hash mesh_hash(MPI_Comm comm, const Mesh *mesh);

// A mesh with the same global description and no cells.
Mesh mesh_empty_like(const Mesh *mesh);
Mesh mesh_copy(const Mesh *mesh);
void mesh_free(Mesh *mesh);
