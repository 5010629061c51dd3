// What the generators share: a lattice of bricks, each split into cells.
#pragma once

#include "solver/mesh/raw.h"
#include "solver/mesh/source.h"

// A point of the lattice, or the brick that starts there.
typedef struct {
    int64_t at[3];
} Point;

typedef struct Lattice Lattice;
struct Lattice {
    const int64_t *divisions; // [3] bricks along each axis
    const void *context;
    Vector3 (*position)(const Lattice *lattice, Point point);
    // BOX_HYBRID splits a brick about its centre. Cells conform if the shape is the same along the
    // last axis, and BOX_TET is everywhere or nowhere. Also asked of bricks just outside.
    BoxShape (*shape)(const Lattice *lattice, Point brick);
    // Of the brick's side at `end`, 0 or 1, of the axis; NO_ZONE in the interior.
    int (*zone)(const Lattice *lattice, Point brick, int axis, int end);
    // Adds whatever else the rank that holds this point's node should hold.
    void (*add_with_node)(const Lattice *lattice, Point point, RawMesh *raw);
    // May be null if every brick takes lattice_node().
    global_index (*corner_node)(const Lattice *lattice, Point brick, Point corner);
};

global_index lattice_bricks(const Lattice *lattice);
global_index lattice_node(const Lattice *lattice, Point point);
// An id for a second node at the point, where the lattice is slit.
global_index lattice_twin_node(const Lattice *lattice, Point point);
bool lattice_ends_at(const Lattice *lattice, Point brick, int axis, int end);

// Collective. Each rank adds a share of the bricks and of the nodes. A 2D mesh is the low side of
// a single layer of bricks.
void lattice_generate(MPI_Comm comm, const Lattice *lattice, RawMesh *raw);
