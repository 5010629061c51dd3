// Array of structures: a record for each cell and face, pointing to separately allocated parts.
#pragma once

#include "solver/layout/parts.h"

static_assert(BLOCK == 1, "the AoS layout has one lane");

typedef struct {
    BlockShape shape;
    void *parts[CELL_PARTS]; // owned cells only
    double *records[CELL_RECORDS];
} AosCell;

typedef struct {
    void *parts[FACE_PARTS];
    double *flux;
} AosFace;

typedef struct {
    local_index cell_count, face_count, block_count;
    AosCell *cells;
    AosFace *faces;
    local_index *visiting_order; // [blocks]
    // For a device the parts are cut from one allocation, where malloc would have put them, so that
    // the deep copy takes four transfers and not one for each part.
    char *pool;
    size_t pool_bytes;
} Layout;

INLINE const AosCell *get_aos_cell(const Layout *layout, local_index cell) {
    return GLOBAL_POINTER(layout->cells) + cell;
}

INLINE const AosCell *get_block_cell(const Layout *layout, local_index block) {
    return get_aos_cell(layout, GLOBAL_POINTER(layout->visiting_order)[block]);
}

INLINE const AosFace *get_aos_face(const Layout *layout, local_index face) {
    return GLOBAL_POINTER(layout->faces) + face;
}

INLINE BlockShape block_shape(const Layout *layout, local_index block) {
    return get_block_cell(layout, block)->shape;
}

INLINE void *cell_block_part(const Layout *layout, local_index block, CellPart part) {
    return GLOBAL_POINTER(get_block_cell(layout, block)->parts[part]);
}

INLINE void *face_block_part(const Layout *layout, local_index block, FacePart part) {
    return GLOBAL_POINTER(get_aos_face(layout, block)->parts[part]);
}

// `cell` is a face for RECORD_FLUX.
INLINE double *cell_record(const Layout *layout, CellRecord record, int width, int sheet,
                           local_index cell) {
    double *row = record == RECORD_FLUX
                      ? GLOBAL_POINTER(get_aos_face(layout, cell)->flux)
                      : GLOBAL_POINTER(get_aos_cell(layout, cell)->records[record]);
    return row + (size_t)sheet * (size_t)PADDED(width);
}
