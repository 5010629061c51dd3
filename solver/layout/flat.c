#include <string.h>

#include "solver/base/memory.h"
#include "solver/layout/layout.h"

static FlatArray flat_array(size_t count, size_t size) {
    return (FlatArray){pages_allocate(count * size), count * size};
}

Layout layout_create(const LayoutPlan *plan) {
    size_t blocks = (size_t)plan->block_count;
    size_t faces = (size_t)plan->face_count;
    Layout layout = {};
    FlatArray *arrays = layout.arrays;
    arrays[FLAT_SHAPES] = flat_array(blocks, sizeof(BlockShape));
    memcpy(arrays[FLAT_SHAPES].start, plan->shapes, arrays[FLAT_SHAPES].bytes);

    arrays[FLAT_OFFSETS] = flat_array(CELL_PARTS * blocks, sizeof(size_t));
    size_t *offsets = arrays[FLAT_OFFSETS].start;
    for (CellPart part = 0; part < CELL_PARTS; part++) {
        size_t bytes = 0;
        for (size_t block = 0; block < blocks; block++) {
            offsets[block * CELL_PARTS + part] = bytes;
            bytes += BLOCK * cell_part_bytes(part, plan->shapes[block], plan->sizes);
        }
        bytes += part == PART_CENTRAL || part == PART_SECTOR ? OPERATOR_SLACK_BYTES : 0;
        arrays[FLAT_CELL_PARTS + part] = flat_array(bytes, 1);
    }
    for (FacePart part = 0; part < FACE_PARTS; part++) {
        layout.face_block_bytes[part] = BLOCK * face_part_bytes(part);
        arrays[FLAT_FACE_PARTS + part] = flat_array(faces, face_part_bytes(part));
    }
    for (CellRecord record = 0; record <= RECORD_FLUX; record++) {
        size_t rows = record == RECORD_FLUX ? faces : (size_t)plan->record_count[record];
        layout.sheet_doubles[record] = rows * (size_t)PADDED(sheet_width(record, plan->sizes));
        arrays[FLAT_RECORDS + record] =
            flat_array((size_t)sheet_count(record, plan->sizes) * layout.sheet_doubles[record],
                       sizeof(double));
    }
    return layout;
}

void layout_move_to_device(Layout *layout) {
    for (FlatArray *array = layout->arrays; array < layout->arrays + FLAT_ARRAYS; array++)
        array->start = device_adopt(array->start, array->bytes);
}

void layout_free(Layout *layout) {
    for (FlatArray *array = layout->arrays; array < layout->arrays + FLAT_ARRAYS; array++)
        device_release(array->start, array->bytes);
}

LayoutOverhead layout_overhead(void) {
    return (LayoutOverhead){.block = sizeof(BlockShape) + CELL_PARTS * sizeof(size_t)};
}
