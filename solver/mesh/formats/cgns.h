// What the parts of the CGNS reader share. A file holds blocks of cells, which CGNS calls zones,
// each with its own nodes, elements and boundary conditions.
#pragma once

#include <cgnslib.h>

#include "solver/mesh/formats/formats.h"
#include "solver/mesh/numbering.h"

enum { CGNS_NAME_SIZE = 33 };

// A boundary condition's points: nodes or elements, as a range or a list.
typedef struct {
    int zone; // of the raw mesh
    bool of_nodes, listed;
    cgsize_t range[2][3]; // lowest and highest index along each of the block's directions
} Condition;

typedef struct {
    Scanner *scanner; // for its error, path and communicator
    RawMesh *raw;
    int file, base, axes;
    int rank, ranks;
    // This rank's cells of each section or structured block, which get their ids at the end.
    LIST_OF(global_index) runs;

    // The block being read.
    int block;
    int directions; // of its indices: 1 if it is unstructured
    cgsize_t nodes_along[3];
    global_index first_node, node_count;
    LIST_OF(Condition) conditions;
    Numbering listed_nodes;     // {condition, node}
    Numbering listed_elements;  // {element}
    LIST_OF(int) element_zones; // [listed_elements.count]
} Cgns;

// Takes a libcgns status. False if it, or anything before, has failed.
bool cgns_check(const Cgns *cgns, int status);

// The block's boundary conditions and periodic translations.
void cgns_read_conditions(Cgns *cgns);
void cgns_forget_conditions(Cgns *cgns);
// NO_ZONE if no condition has the element.
int cgns_element_zone(const Cgns *cgns, cgsize_t element);

void cgns_read_sections(Cgns *cgns);
void cgns_make_lattice(Cgns *cgns);
