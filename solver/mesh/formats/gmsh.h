// What the two halves of the Gmsh reader share. A file is a list of sections, `$Name` to
// `$EndName`. Entities are the points, curves, surfaces and volumes of the geometry; physical
// groups are named sets of them.
#pragma once

#include "solver/mesh/formats/formats.h"
#include "solver/mesh/numbering.h"

typedef struct {
    Scanner *scanner;
    RawMesh *raw;
    int version; // 2 or 4; 0 before $MeshFormat
    bool binary_file;
    bool binary;    // this section
    int size_bytes; // of counts and node tags in binary sections

    Numbering entities;      // {dimension, entity}
    LIST_OF(int64_t) groups; // [entities.count] the first physical group, or 0
    Numbering zones;         // {dimension, entity, physical group}, numbered as in `raw`

    // By dimension. Which are cells, and which name boundaries, is known only at the end.
    global_index element_count[4];
    FaceList low_elements[3];
    global_index previous_nodes[MAX_SHAPE_CORNERS];
    int64_t previous_group;
} Gmsh;

// In the section's encoding: Gmsh's int, size_t and double.
int64_t gmsh_integer(const Gmsh *gmsh);
int64_t gmsh_size(const Gmsh *gmsh);
double gmsh_real(const Gmsh *gmsh);
// A size that the file must be able to hold.
int64_t gmsh_count(const Gmsh *gmsh, const char *items);
// Where the file is binary, takes the rest of the text line and switches to it.
void gmsh_start_data(Gmsh *gmsh);

// A section of version 4: its header, then blocks, each of which returns its number of `items`.
void gmsh_read_blocks(Gmsh *gmsh, const char *items, int64_t (*read_block)(Gmsh *gmsh));

void gmsh_read_elements(Gmsh *gmsh);
// Hands the elements of the highest dimension over as cells, and the next as boundary faces.
void gmsh_finish_elements(Gmsh *gmsh);
