// Turns a source's lists into cell records. Every step is collective, and ranks agree on errors.
#pragma once

#include "solver/mesh/assembly/nodes.h"

// Empties most of `raw` on the way, to save memory.
bool mesh_assemble(MPI_Comm comm, RawMesh *raw, Mesh *mesh, Error *error);

typedef struct {
    MPI_Comm comm;
    RawMesh *raw;
    Mesh *mesh; // until the last step, a side's `boundary` is a zone of `raw`
    Error *error;
    global_index first_cell;
    local_index share; // the number of cells that this rank gets
    int unnamed_zone;  // of the boundary faces that the source leaves out
    bool trial;        // periodic faces have no partners yet
    long *lines;       // [share] where the file defines each cell
    NodeSet directory;
    NodeSet nodes;             // those of this rank's cells and faces
    local_index *corner_nodes; // for each corner of each cell in turn, its place in `nodes`
} Assembly;

// The steps, in order.

// Pairs opposite sides along the axes in `raw->wrap`.
bool wrap_bare_mesh(Assembly *assembly);
// Pairs the faces of the boundaries in `raw->periodic_pairs`, and of zones that are `across_box`.
bool match_periodic_zones(Assembly *assembly);
// Replaces pairs of periodic faces by pairs of their nodes.
bool pair_face_nodes(Assembly *assembly);
// Either makes this rank's records, whose sides face all outwards or all inwards.
bool cells_from_elements(Assembly *assembly);
bool cells_from_faces(Assembly *assembly);
// Pairs the nodes of faces that meet across `raw->seams`, which takes a trial connection.
bool join_seams(Assembly *assembly);
// Finds the mesh's periods, and the root of each node in the directory.
bool resolve_periodicity(Assembly *assembly);
// Gives corners their positions and turns the sides outwards.
bool place_cells(Assembly *assembly);
// Gives each side its neighbour or its zone.
bool connect_sides(Assembly *assembly);
// Refuses boundary faces that lie against each other, unless they are a wall of no thickness.
bool check_conforming(const Assembly *assembly);
// Gives nodes that were paired without a translation one id.
void merge_joined_nodes(const Assembly *assembly);

// Pairs the faces of `zone` with each other, under each of `raw->seams`.
void match_seams(const Assembly *assembly, int zone);

// For `return fail_at_cell(...)`: an error that names a cell of this rank and says where it is.
void error_set_at_cell(const Assembly *assembly, local_index cell, const char *cause);
#define fail_at_cell(...) (error_set_at_cell(__VA_ARGS__), false)
