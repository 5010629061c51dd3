#include "solver/layout/parts.h"

size_t cell_part_bytes(CellPart part, BlockShape shape, Sizes sizes) {
    int unknowns = sizes.terms - 1;
    int in_sectors = shape.sectors * shape.sector_members;
    int on_sides = shape.sides * sizes.dimension;
    const struct {
        size_t size;
        int count;
    } entries[CELL_PARTS] = {
        [PART_CELL] = {sizeof(local_index), 1},
        [PART_STENCIL] = {sizeof(local_index), shape.members},
        [PART_CENTRAL] = {sizeof(double), pad_to_packets(shape.members * unknowns, sizeof(double))},
        [PART_SECTOR_STENCIL] = {sizeof(local_index), in_sectors},
        [PART_SECTOR] = {sizeof(float), shape.sectors * pad_to_packets(shape.sector_members *
                                                                           (sizes.sector_terms - 1),
                                                                       sizeof(float))},
        [PART_SECTOR_COUNT] = {sizeof(float), 1},
        [PART_CENTRED] = {sizeof(float), 1},
        [PART_BASIS_MEAN] = {sizeof(double), unknowns},
        [PART_BASIS_REACH] = {sizeof(float), unknowns},
        [PART_REACH] = {sizeof(double), sizes.variables},
        [PART_FACE_POINTS] = {sizeof(double), shape.points * SPACE},
        [PART_HISTORY_POINTS] = {sizeof(double), shape.history_points * (SPACE + 1)},
        [PART_SIDE_FACE] = {sizeof(local_index), shape.sides},
        [PART_SIDE_SIGN] = {sizeof(float), shape.sides},
        [PART_SIDE_CELL] = {sizeof(local_index), shape.sides},
        [PART_SIDE_NORMAL] = {sizeof(double), sizes.flow_sheets > 1 ? on_sides : 0},
        [PART_SIDE_WEIGHT] = {sizeof(double), sizes.gradients ? on_sides : 0},
        [PART_SOURCE] = {sizeof(double), sizes.sources ? sizes.variables : 0},
        [PART_METRICS] = {sizeof(double), METRICS},
        [PART_REGISTERS] = {sizeof(double),
                            (1 + sizes.scalar_sheets) * REGISTERS * sizes.variables},
    };
    return entries[part].size * (size_t)entries[part].count;
}

size_t face_part_bytes(FacePart part) {
    return part == PART_FACE_CELLS ? FACE_CELL_ENTRIES * sizeof(local_index)
                                   : FACE_GEOMETRY * sizeof(double);
}

size_t record_bytes(CellRecord record, Sizes sizes) {
    return (size_t)sheet_count(record, sizes) * (size_t)PADDED(sheet_width(record, sizes)) *
           sizeof(double);
}
