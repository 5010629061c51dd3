// Flat arrays with explicit offsets: one array for each part and each kind of record.
#pragma once

#include "solver/layout/parts.h"

typedef struct {
    void *start;
    size_t bytes;
} FlatArray;

enum {
    FLAT_CELL_PARTS,
    FLAT_FACE_PARTS = FLAT_CELL_PARTS + CELL_PARTS,
    FLAT_RECORDS = FLAT_FACE_PARTS + FACE_PARTS,
    FLAT_SHAPES = FLAT_RECORDS + CELL_RECORDS + 1, // BlockShape [blocks]
    FLAT_OFFSETS,                                  // size_t [blocks][CELL_PARTS], in bytes
    FLAT_ARRAYS
};

typedef struct {
    size_t face_block_bytes[FACE_PARTS];
    size_t sheet_doubles[CELL_RECORDS + 1]; // the sheets of a record lie one after another
    FlatArray arrays[FLAT_ARRAYS];
} Layout;

INLINE void *get_flat_array(const Layout *layout, unsigned array) {
    return GLOBAL_POINTER(layout->arrays[array].start);
}

INLINE BlockShape block_shape(const Layout *layout, local_index block) {
    return ((const BlockShape *)get_flat_array(layout, FLAT_SHAPES))[block];
}

INLINE void *cell_block_part(const Layout *layout, local_index block, CellPart part) {
    const size_t *offsets = get_flat_array(layout, FLAT_OFFSETS);
    return (char *)get_flat_array(layout, FLAT_CELL_PARTS + part) +
           offsets[(size_t)block * CELL_PARTS + part];
}

INLINE void *face_block_part(const Layout *layout, local_index block, FacePart part) {
    return (char *)get_flat_array(layout, FLAT_FACE_PARTS + part) +
           (size_t)block * layout->face_block_bytes[part];
}

// `cell` is a face for RECORD_FLUX.
INLINE double *cell_record(const Layout *layout, CellRecord record, int width, int sheet,
                           local_index cell) {
    return (double *)get_flat_array(layout, FLAT_RECORDS + record) +
           (size_t)sheet * layout->sheet_doubles[record] +
           (size_t)(uint32_t)cell * (size_t)PADDED(width);
}
