#include "solver/layout/blocks.h"

#include <stdlib.h>

#include "solver/base/memory.h"

typedef struct {
    BlockShape shape;
    local_index cell;
} SizedCell;

static int16_t widened(int16_t count, int other) {
    return (int16_t)(other > count ? other : count);
}

static BlockShape shape_of(const Discretisation *discretisation, local_index index) {
    const CellOperators *operators = cell_operators(&discretisation->operators, index);
    const MeshCell *cell = mesh_cell(&discretisation->domain.mesh, index);
    BlockShape shape = {.members = (int16_t)operators->central.members,
                        .sectors = (int16_t)operators->sector_count,
                        .sides = (int16_t)cell->side_count};
    for (int sector = 0; sector < operators->sector_count; sector++)
        shape.sector_members = widened(shape.sector_members, operators->sectors[sector].members);
    int points = 0;
    for (int side = 0; side < cell->side_count; side++)
        points += discretisation->geometry.face_rules[side_shape(cell_sides(cell) + side)].count;
    shape.points = (int16_t)points;
    shape.history_points =
        (int16_t)history_point_count(&discretisation->geometry.history_rules[cell_shape(cell)]);
    return shape;
}

static int by_shape(const void *first, const void *second) {
    const SizedCell *a = first;
    const SizedCell *b = second;
    const int differences[] = {a->shape.sectors - b->shape.sectors,
                               a->shape.members - b->shape.members,
                               a->shape.sector_members - b->shape.sector_members};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return a->cell - b->cell;
}

static void add_block(LayoutPlan *plan, const SizedCell *cells, int count) {
    BlockShape shape = {.cells = (int16_t)count};
    for (int lane = 0; lane < BLOCK; lane++) {
        const SizedCell *cell = &cells[lane < count ? lane : count - 1];
        plan->cells[(size_t)plan->block_count * BLOCK + (size_t)lane] = cell->cell;
        shape.members = widened(shape.members, cell->shape.members);
        shape.sectors = widened(shape.sectors, cell->shape.sectors);
        shape.sector_members = widened(shape.sector_members, cell->shape.sector_members);
        shape.sides = widened(shape.sides, cell->shape.sides);
        shape.points = widened(shape.points, cell->shape.points);
        shape.history_points = widened(shape.history_points, cell->shape.history_points);
    }
    plan->shapes[plan->block_count++] = shape;
}

static void add_tile(const Discretisation *discretisation, int tile, CellKind kind,
                     LayoutPlan *plan) {
    SizedCell cells[TILE_CELLS];
    int count = 0;
    for (int i = 0; i < tile_cell_count(&discretisation->domain, tile); i++) {
        local_index cell = tile * TILE_CELLS + i;
        if (cell_operators(&discretisation->operators, cell)->reads_ghosts == (kind == CELLS_RIM))
            cells[count++] = (SizedCell){shape_of(discretisation, cell), cell};
    }
    if (BLOCK > 1)
        qsort(cells, (size_t)count, sizeof *cells, by_shape);
    for (int first = 0; first < count; first += BLOCK)
        add_block(plan, cells + first, count - first < BLOCK ? count - first : BLOCK);
}

BlockPlan blocks_plan(const Discretisation *discretisation, Sizes sizes) {
    const Domain *domain = &discretisation->domain;
    int tiles = discretisation->operators.tile_count;
    size_t most_blocks = (size_t)tiles * (TILE_CELLS / BLOCK + 1);
    BlockPlan plan = {.layout = {.sizes = sizes,
                                 .face_count = discretisation->faces.padded_count,
                                 .shapes = NEW(BlockShape, most_blocks),
                                 .cells = NEW(local_index, most_blocks * BLOCK)}};
    for (CellRecord record = 0; record < CELL_RECORDS; record++)
        plan.layout.record_count[record] = record == RECORD_STATE     ? domain->mesh.cell_count
                                           : record == RECORD_INITIAL ? domain->owned_count
                                                                      : domain->near_count;
    for (CellKind kind = 0; kind < CELL_KINDS; kind++) {
        local_index *start = plan.tile_start[kind] = NEW(local_index, tiles + 1);
        start[0] = plan.layout.block_count;
        for (int tile = 0; tile < tiles; tile++) {
            add_tile(discretisation, tile, kind, &plan.layout);
            start[tile + 1] = plan.layout.block_count;
        }
        plan.of_kind[kind] = (Range){start[0], start[tiles] - start[0]};
    }
    return plan;
}

void blocks_free(BlockPlan *plan) {
    free(plan->layout.shapes);
    free(plan->layout.cells);
    for (CellKind kind = 0; kind < CELL_KINDS; kind++)
        free(plan->tile_start[kind]);
}
