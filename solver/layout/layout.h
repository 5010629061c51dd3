// The layout that this variant is built with, and how a work item reaches its data through it.
// A layout is a Layout type, the four accessors of flat.h, and the four functions below.
#pragma once

#ifdef LOCKSTEP_AOS
#include "solver/layout/aos.h"
#else
#include "solver/layout/flat.h"
#endif

// Zeroed, in host memory.
Layout layout_create(const LayoutPlan *plan);
// After this only kernels may use the accessors.
void layout_move_to_device(Layout *layout);
void layout_free(Layout *layout);

// Bytes of pointers, offsets and gaps, for each block, cell or ghost, and face.
typedef struct {
    size_t block, cell, face;
} LayoutOverhead;

LayoutOverhead layout_overhead(void);

// A work item takes LANES lanes of a block, from `lane` on.
typedef struct {
    local_index block;
    int lane;
} Item;

enum { ITEMS_PER_BLOCK = BLOCK / LANES };

INLINE Item item_at(local_index first_block, uint32_t index) {
    return (Item){first_block + (local_index)(index / ITEMS_PER_BLOCK),
                  (int)(index % ITEMS_PER_BLOCK) * LANES};
}

INLINE uint32_t item_count(Range blocks) {
    return (uint32_t)blocks.count * ITEMS_PER_BLOCK;
}

// The item's first entry of a part. Entry e is AT(part, e).
#define CELL_PART(type, layout, item, part)                                                        \
    ((type *)cell_block_part(layout, (item).block, part) + (item).lane)
#define FACE_PART(type, layout, item, part)                                                        \
    ((type *)face_block_part(layout, (item).block, part) + (item).lane)
#define AT(part, entry) ((part) + (ptrdiff_t)(entry) * BLOCK)

// The item's first entry of its central operator, and of its first sector's.
// get_entry_offset gives the others.
INLINE double *get_central_operator(const Layout *layout, Item item) {
    return (double *)cell_block_part(layout, item.block, PART_CENTRAL) +
           (ptrdiff_t)item.lane * get_packet_length(sizeof(double));
}

INLINE float *get_sector_operators(const Layout *layout, Item item) {
    return (float *)cell_block_part(layout, item.block, PART_SECTOR) +
           (ptrdiff_t)item.lane * get_packet_length(sizeof(float));
}

// The distance, in entries, from the first sector's operator to that of `sector`.
INLINE ptrdiff_t get_sector_offset(int sector, int members, int unknowns) {
    return (ptrdiff_t)sector * pad_to_packets(members * unknowns, sizeof(float)) * BLOCK;
}

INLINE void load_entries(const double *part, int count, real *values) {
    UNROLLED
    for (int entry = 0; entry < count; entry++)
        values[entry] = load(AT(part, entry));
}

// `cells` is [LANES].
INLINE Rows cell_rows(const Layout *layout, CellRecord record, int width, int sheet,
                      const local_index *cells) {
    Rows rows;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        rows.of_lane[lane] = cell_record(layout, record, width, sheet, cells[lane]);
    return rows;
}

INLINE const local_index *item_cells(const Layout *layout, Item item) {
    return CELL_PART(const local_index, layout, item, PART_CELL);
}

// How many of the item's lanes hold cells rather than padding.
INLINE int item_cell_count(const Layout *layout, Item item) {
    int rest = block_shape(layout, item.block).cells - item.lane;
    return rest < LANES ? rest : LANES;
}
