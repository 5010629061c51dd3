// The records whose width depends on the DIMENSION alone.
#pragma once

#include "solver/kernels/store.h"
#include "solver/physics/gas.h"

enum { GRADIENT_ENTRIES = (DIMENSION + 1) * (DIMENSION + 1) };

enum { CACHE_LINE = 64 };

INLINE void prefetch_bytes(const void *start, size_t bytes) {
    UNROLLED
    for (size_t byte = 0; !ON_DEVICE && byte < bytes; byte += CACHE_LINE)
        prefetch((const char *)start + byte);
}

INLINE Rows state_rows(const Layout *layout, int sheet, const local_index *cells) {
    return cell_rows(layout, RECORD_STATE, VARIABLES, sheet, cells);
}

INLINE Rows flux_rows(const Layout *layout, int sheet, const local_index *faces) {
    return cell_rows(layout, RECORD_FLUX, VARIABLES, sheet, faces);
}

INLINE Rows gradient_rows(const Layout *layout, const local_index *cells) {
    return cell_rows(layout, RECORD_GRADIENT, GRADIENT_ENTRIES, 0, cells);
}

INLINE double *cascade_record(const Layout *layout, local_index cell) {
    return cell_record(layout, RECORD_CASCADE, CASCADE_ENTRIES, 0, cell);
}

// Lane by lane, since other items write the neighbouring entries meanwhile.
INLINE real cascade_entry(const Layout *layout, const local_index *cells, int entry) {
    double values[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = cascade_record(layout, cells[lane])[entry];
    return load(values);
}

// A device's threads for the padding of a block would repeat its last cell's work, and race with
// it.
INLINE bool has_cells(const Store *store, Item item) {
    return item_cell_count(&store->layout, item) > 0;
}

// [LANES]: the cells across one side of an item's cells.
INLINE const local_index *cells_across(const Layout *layout, Item item, int side) {
    return AT(CELL_PART(const local_index, layout, item, PART_SIDE_CELL), side);
}
