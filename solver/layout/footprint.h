// Bytes that any layout stores for a cell, a face and a ghost, without its own pointers and
// offsets. The device's capacity check and the harness's estimates both sum these.
#pragma once

#include "solver/layout/parts.h"

// Of one cell's parts `first` to `last`.
static inline double footprint_sum_parts(BlockShape shape, Sizes sizes, CellPart first,
                                         CellPart last) {
    size_t bytes = 0;
    for (CellPart part = first; part <= last; part++)
        bytes += cell_part_bytes(part, shape, sizes);
    return (double)bytes;
}

// Of one cell's records `first` to `last`.
static inline double footprint_sum_records(Sizes sizes, CellRecord first, CellRecord last) {
    size_t bytes = 0;
    for (CellRecord record = first; record <= last; record++)
        bytes += record_bytes(record, sizes);
    return (double)bytes;
}

// Of one face's parts and flux.
static inline double footprint_sum_face(Sizes sizes) {
    size_t bytes = record_bytes(RECORD_FLUX, sizes);
    for (FacePart part = 0; part < FACE_PARTS; part++)
        bytes += face_part_bytes(part);
    return (double)bytes;
}

// Of `ghost_count` ghosts, of which `neighbour_count` share a face with an owned cell. Each record
// also has a receive buffer, and about as large a send buffer for the opposite cells.
static inline double footprint_sum_ghosts(Sizes sizes, double ghost_count, double neighbour_count) {
    return 3 * (ghost_count * footprint_sum_records(sizes, RECORD_STATE, RECORD_STATE) +
                neighbour_count * footprint_sum_records(sizes, RECORD_POLYNOMIAL, RECORD_CENTROID));
}
