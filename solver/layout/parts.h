// What the kernels keep for each cell and face, whatever the layout.
//
// A part is a list of entries that only its own cell or face reads, in order. The parts of BLOCK
// cells or faces are interleaved, as [entry][lane]. Records are in sizes.h.
#pragma once

#include "solver/execution/execution.h"
#include "solver/layout/sizes.h"
#include "solver/scheme/faces.h"
#include "solver/scheme/maps.h"

// The largest counts among a block's cells. Cells with fewer are padded in ways that change no bit.
typedef struct {
    int16_t cells, members, sectors, sector_members, sides, points, history_points;
} BlockShape;

typedef enum {
    PART_CELL,           // local_index [1]; lanes beyond `cells` repeat the last cell
    PART_STENCIL,        // local_index [members]
    PART_CENTRAL,        // double [members * unknowns], placed by operator_entry
    PART_SECTOR_STENCIL, // local_index [sectors][sector_members]
    PART_SECTOR,         // float [sectors][sector_members * its unknowns], likewise
    PART_SECTOR_COUNT,   // float [1]
    PART_CENTRED,        // float [1]: 1 if the stencil is, else 0
    PART_BASIS_MEAN,     // double [unknowns], the mean of each monomial
    PART_BASIS_REACH,    // float [unknowns], its largest departure from that at a face point
    PART_REACH,          // double [variables], the same bound for the cell's polynomial
    PART_FACE_POINTS,    // double [points][SPACE], in the cell's frame
    PART_HISTORY_POINTS, // double [history_points][SPACE + 1]: from the centroid, and the weight
    PART_SIDE_FACE,      // local_index [sides]
    PART_SIDE_SIGN,      // float [sides]: 1 where the face's flux enters, -1 where it leaves
    PART_SIDE_CELL,      // local_index [sides]; the cell itself at a boundary
    PART_SIDE_NORMAL,    // double [sides][dimension], for characteristic variables
    PART_SIDE_WEIGHT,    // double [sides][dimension], for Green-Gauss gradients
    PART_SOURCE,         // double [variables], integrated over the cell
    PART_METRICS,        // double [METRICS]
    PART_REGISTERS,      // double [sheets of the state][REGISTERS][variables]
    CELL_PARTS
} CellPart;

// The spans are half the sums of the sides' areas, projected on each axis and whole, over volume.
// The rate is the inverse of the cell's own time step at a CFL number of 1. With an automatic CFL
// number it is multiplied by the pace, which suits sound; the next entry and the projected spans
// make up the difference for diffusion and for the flow.
enum {
    METRIC_VOLUME,
    METRIC_SPAN,
    METRIC_SURFACE_SPAN = METRIC_SPAN + SPACE,
    METRIC_PACE,
    METRIC_VISCOUS_PACE,
    METRIC_RATE,
    METRICS
};

// See runge_kutta.h.
enum { REGISTER_START, REGISTER_CHANGE, REGISTER_CARRY, REGISTERS };

typedef enum {
    PART_FACE_CELLS,    // local_index [FACE_CELL_ENTRIES]
    PART_FACE_GEOMETRY, // double [FACE_GEOMETRY]
    FACE_PARTS
} FacePart;

// The right cell may be a boundary instead. The sheets hold their polynomials for this face.
enum { FACE_LEFT, FACE_RIGHT, FACE_LEFT_SHEET, FACE_RIGHT_SHEET, FACE_CELL_ENTRIES };

// The patch, with its origin taken from the left centroid; then the way on to the right centroid;
// then 1 if both cells' stencils are centred, and else 0.
enum {
    FACE_SEPARATION = PATCH_VECTORS * SPACE,
    FACE_CENTRED = FACE_SEPARATION + SPACE,
    FACE_GEOMETRY
};

// An operator is stored in the order that it is read: by pass, then member, then unknown.
static inline int operator_entry(int members, int unknowns, int member, int unknown) {
    int first = unknown / TERMS_PER_PASS * TERMS_PER_PASS;
    int width = unknowns - first < TERMS_PER_PASS ? unknowns - first : TERMS_PER_PASS;
    return first * members + member * width + unknown - first;
}

// On a device an operator's entries are interleaved in packets of this many bytes, as
// [packet][lane][entry], so that a thread reads a packet with one load. Each operator starts at a
// packet. On the host a packet is one entry.
enum {
    PACKET_BYTES = 16,
    MAX_GROUP_PACKETS = 19, // that a thread loads together: two members at order 4 in 3D
    // A layout allocates this much after its last operator, where a group's loads may end.
    OPERATOR_SLACK_BYTES = ON_DEVICE ? MAX_GROUP_PACKETS * PACKET_BYTES * BLOCK : 0,
};

static inline int get_packet_length(size_t entry_size) {
    return ON_DEVICE ? (int)(PACKET_BYTES / entry_size) : 1;
}

static inline int pad_to_packets(int entry_count, size_t entry_size) {
    int length = get_packet_length(entry_size);
    return (entry_count + length - 1) / length * length;
}

// The distance, in entries, from a lane's first entry of an operator to entry `entry`.
static inline ptrdiff_t get_entry_offset(int entry, size_t entry_size) {
    unsigned length = (unsigned)get_packet_length(entry_size);
    return (ptrdiff_t)((unsigned)entry / length * length) * BLOCK + (unsigned)entry % length;
}

// Bytes of one lane's part.
size_t cell_part_bytes(CellPart part, BlockShape shape, Sizes sizes);
size_t face_part_bytes(FacePart part);
size_t record_bytes(CellRecord record, Sizes sizes); // with its padding

// What a layout needs to know to allocate.
typedef struct {
    Sizes sizes;
    local_index block_count, face_count; // faces are padded to whole blocks
    BlockShape *shapes;                  // [block_count]
    local_index *cells;                  // [block_count][BLOCK]
    local_index record_count[CELL_RECORDS];
} LayoutPlan;
