#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/layout/layout.h"

enum { PART_ALIGNMENT = 16 }; // malloc's

// Where empty parts point on the host: C allows no offset from null, not even zero.
static double nothing;

// What a scheme does not need takes no memory. Until there is a pool, this only measures one.
static void *new_part(Layout *layout, size_t bytes) {
    if (bytes == 0)
        return ON_DEVICE ? nullptr : &nothing;
    if (!ON_DEVICE)
        return allocate(1, bytes);
    char *part = layout->pool ? layout->pool + layout->pool_bytes : nullptr;
    layout->pool_bytes += (bytes + PART_ALIGNMENT - 1) / PART_ALIGNMENT * PART_ALIGNMENT;
    return part;
}

// Parts are allocated in the order that they are visited, which is kindest to the prefetcher.
static void allocate_parts(Layout *layout, const LayoutPlan *plan) {
    layout->pool_bytes = 0;
    for (local_index block = 0; block < plan->block_count; block++) {
        layout->visiting_order[block] = plan->cells[block];
        AosCell *cell = &layout->cells[plan->cells[block]];
        cell->shape = plan->shapes[block];
        for (CellPart part = 0; part < CELL_PARTS; part++)
            cell->parts[part] = new_part(layout, cell_part_bytes(part, cell->shape, plan->sizes));
    }
    layout->pool_bytes += OPERATOR_SLACK_BYTES;
    for (CellRecord record = 0; record < CELL_RECORDS; record++)
        for (local_index cell = 0; cell < plan->record_count[record]; cell++)
            layout->cells[cell].records[record] =
                new_part(layout, record_bytes(record, plan->sizes));
    for (AosFace *face = layout->faces; face < layout->faces + layout->face_count; face++) {
        for (FacePart part = 0; part < FACE_PARTS; part++)
            face->parts[part] = new_part(layout, face_part_bytes(part));
        face->flux = new_part(layout, record_bytes(RECORD_FLUX, plan->sizes));
    }
}

#define BYTES_OF(array, count) ((size_t)(count) * sizeof *(array))

Layout layout_create(const LayoutPlan *plan) {
    Layout layout = {.cell_count = plan->record_count[RECORD_STATE],
                     .face_count = plan->face_count,
                     .block_count = plan->block_count};
    layout.cells = pages_allocate(BYTES_OF(layout.cells, layout.cell_count));
    layout.faces = pages_allocate(BYTES_OF(layout.faces, layout.face_count));
    layout.visiting_order = pages_allocate(BYTES_OF(layout.visiting_order, layout.block_count));
    allocate_parts(&layout, plan);
    if (ON_DEVICE) {
        layout.pool = pages_allocate(layout.pool_bytes);
        allocate_parts(&layout, plan);
    }
    return layout;
}

// Replaces the pointer to each part by what `change` makes of it.
static void change_parts(const Layout *layout, void *(*change)(void *part, uintptr_t shift),
                         uintptr_t shift) {
    for (AosCell *cell = layout->cells; cell < layout->cells + layout->cell_count; cell++) {
        for (CellPart part = 0; part < CELL_PARTS; part++)
            cell->parts[part] = change(cell->parts[part], shift);
        for (CellRecord record = 0; record < CELL_RECORDS; record++)
            cell->records[record] = change(cell->records[record], shift);
    }
    for (AosFace *face = layout->faces; face < layout->faces + layout->face_count; face++) {
        for (FacePart part = 0; part < FACE_PARTS; part++)
            face->parts[part] = change(face->parts[part], shift);
        face->flux = change(face->flux, shift);
    }
}

static void *shifted(void *part, uintptr_t shift) {
    return part ? (void *)((uintptr_t)part + shift) : nullptr; // NOLINT(performance-no-int-to-ptr)
}

static void *freed(void *part, uintptr_t) {
    if (part != &nothing)
        free(part);
    return nullptr;
}

void layout_move_to_device(Layout *layout) {
    if (!ON_DEVICE)
        return;
    uintptr_t on_host = (uintptr_t)layout->pool;
    layout->pool = device_adopt(layout->pool, layout->pool_bytes);
    change_parts(layout, shifted, (uintptr_t)layout->pool - on_host);
    layout->cells = device_adopt(layout->cells, BYTES_OF(layout->cells, layout->cell_count));
    layout->faces = device_adopt(layout->faces, BYTES_OF(layout->faces, layout->face_count));
    layout->visiting_order =
        device_adopt(layout->visiting_order, BYTES_OF(layout->visiting_order, layout->block_count));
}

void layout_free(Layout *layout) {
    if (ON_DEVICE)
        device_release(layout->pool, layout->pool_bytes);
    else
        change_parts(layout, freed, 0);
    device_release(layout->cells, BYTES_OF(layout->cells, layout->cell_count));
    device_release(layout->faces, BYTES_OF(layout->faces, layout->face_count));
    device_release(layout->visiting_order, BYTES_OF(layout->visiting_order, layout->block_count));
}

LayoutOverhead layout_overhead(void) {
    return (LayoutOverhead){sizeof(local_index) + CELL_PARTS * PART_ALIGNMENT / 4, sizeof(AosCell),
                            sizeof(AosFace) + FACE_PARTS * PART_ALIGNMENT / 4};
}
