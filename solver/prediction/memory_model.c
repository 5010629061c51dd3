#include "solver/prediction/memory_model.h"

#include <math.h>

#include "solver/case/scheme.h"
#include "solver/domain/ghost_estimate.h"
#include "solver/files/element.h"
#include "solver/layout/footprint.h"
#include "solver/scheme/operators.h"

// Stencil members per unknown, with ties, as measured on the generated meshes. Compact stencils
// serve in 2D, at degree 1, and on hexahedra up to degree 4.
static constexpr double COMPACT_MEMBERS = 2.05;
static constexpr double WIDE_MEMBERS = 3.15;
static constexpr double STRETCHED_MEMBERS = 3.9;
static constexpr double LINEAR_SECTOR_MEMBERS = 3;
// Over all sectors of a cell. Larger ones are ill-conditioned, and fall back to a lower degree.
static constexpr double MAX_SECTOR_MEMBERS = 230;
// The degree is limited to this in about so many layers of cells along a boundary.
static constexpr int BOUNDARY_DEGREE = 3;
static constexpr double BOUNDARY_LAYERS = 2;

// Fitted to peak_rss_bytes: the host's lists of links, faces and ids, for each side of a cell.
static constexpr double HOST_SIDE_BYTES = 54;
static constexpr double MALLOC_OVERHEAD = 16;
// Copies of the elements and their corners that are alive while a field file is sorted.
static constexpr double FIELD_ELEMENT_COPIES = 1;
static constexpr double FIELD_CORNER_COPIES = 4;

// Of one cell.
typedef struct {
    double operator_bytes, layout_bytes;
    double unpadded_operator_bytes; // as the set-up builds them
    double central_bytes, overhead_bytes;
    double mesh_bytes, field_bytes, face_points;
} CellUse;

typedef struct {
    const Scheme *scheme;
    Sizes sizes;
    double stretched_fraction;
    bool is_aos;
} CellContext;

static BlockShape predict_block_shape(const CellContext *context, Shape shape, int fit_degree) {
    const Scheme *scheme = context->scheme;
    Sizes sizes = context->sizes;
    int degree = scheme->order - 1;
    bool is_compact = sizes.dimension == 2 || degree == 1 ||
                      (shape == SHAPE_HEXAHEDRON && degree <= 4 && fit_degree == degree);
    int unknowns = TERM_COUNT(sizes.dimension, fit_degree) - 1;
    int side_count = SHAPES[shape].side_count;
    int sector_degree = scheme_sector_degree(scheme);
    double sector_members = (sector_degree == 1 ? LINEAR_SECTOR_MEMBERS : COMPACT_MEMBERS) *
                            (TERM_COUNT(sizes.dimension, (int)fmin(sector_degree, fit_degree)) - 1);
    double members = is_compact ? COMPACT_MEMBERS : WIDE_MEMBERS;
    members += context->stretched_fraction * (STRETCHED_MEMBERS - members);
    VolumeRule history = history_rule(shape, degree);
    BlockShape block = {.members = (int16_t)lround(members * unknowns),
                        .sectors = (int16_t)(sector_degree > 0 ? side_count : 0),
                        .sector_members =
                            (int16_t)lround(fmin(sector_members, MAX_SECTOR_MEMBERS / side_count)),
                        .sides = (int16_t)side_count,
                        .history_points = (int16_t)history_point_count(&history)};
    for (int side = 0; side < side_count; side++) {
        MeshSide face = {.vertex_count = (uint8_t)SHAPES[shape].sides[side].vertex_count};
        block.points = (int16_t)(block.points + face_rule(side_shape(&face), degree).count);
    }
    return block;
}

// Each nonempty part and record has an allocation of its own, and every one a pointer.
static double sum_aos_overhead(BlockShape block, Sizes sizes) {
    double allocations = block.sides * (FACE_PARTS + 1) / 2.0;
    double pointers = allocations + (int)CELL_PARTS + (int)CELL_RECORDS;
    for (CellPart part = 0; part < CELL_PARTS; part++)
        allocations += cell_part_bytes(part, block, sizes) > 0;
    for (CellRecord record = 0; record < CELL_RECORDS; record++)
        allocations += record_bytes(record, sizes) > 0;
    return allocations * MALLOC_OVERHEAD + pointers * sizeof(void *);
}

static void add_cells(CellUse *mean, const CellContext *context, double fraction, Shape shape,
                      int fit_degree) {
    Sizes sizes = context->sizes;
    BlockShape block = predict_block_shape(context, shape, fit_degree);
    Sizes fitted = sizes;
    fitted.terms = TERM_COUNT(sizes.dimension, fit_degree);
    fitted.sector_terms = (int)fmin(sizes.sector_terms, fitted.terms);
    double corner_bytes = SHAPES[shape].corner_count * (double)sizeof(MeshCorner);
    mean->operator_bytes +=
        fraction * footprint_sum_parts(block, sizes, PART_STENCIL, PART_BASIS_REACH);
    mean->unpadded_operator_bytes +=
        fraction * footprint_sum_parts(block, fitted, PART_STENCIL, PART_SECTOR);
    mean->layout_bytes += fraction * (footprint_sum_parts(block, sizes, 0, CELL_PARTS - 1) +
                                      footprint_sum_records(sizes, 0, CELL_RECORDS - 1) +
                                      block.sides * footprint_sum_face(sizes) / 2);
    mean->central_bytes += fraction * footprint_sum_parts(block, sizes, PART_CENTRAL, PART_CENTRAL);
    mean->overhead_bytes += context->is_aos ? fraction * sum_aos_overhead(block, sizes) : 0;
    mean->mesh_bytes +=
        fraction *
        (sizeof(MeshCell) + corner_bytes + block.sides * (sizeof(MeshSide) + HOST_SIDE_BYTES) +
         sizeof(Vector3) + sizeof(CellShape) + sizes.terms * (double)sizeof(double));
    mean->field_bytes +=
        fraction * (FIELD_ELEMENT_COPIES * sizeof(Element) + FIELD_CORNER_COPIES * corner_bytes);
    mean->face_points += fraction * block.points;
}

static CellUse predict_mean_cell(const Case *settings, MeshSize mesh, Sizes sizes, bool is_aos) {
    const double counts[SHAPE_POLYGON] = {
        [SHAPE_TRIANGLE] = mesh.triangles,     [SHAPE_QUADRILATERAL] = mesh.quadrilaterals,
        [SHAPE_TETRAHEDRON] = mesh.tetrahedra, [SHAPE_PYRAMID] = mesh.pyramids,
        [SHAPE_PRISM] = mesh.prisms,           [SHAPE_HEXAHEDRON] = mesh.hexahedra};
    CellContext context = {&settings->scheme, sizes, mesh.stretched_fraction, is_aos};
    int degree = settings->scheme.order - 1;
    double interior =
        degree > BOUNDARY_DEGREE ? exp(-BOUNDARY_LAYERS * mesh.boundary_faces / mesh.cells) : 1;
    CellUse mean = {};
    for (Shape shape = 0; shape < SHAPE_POLYGON; shape++) {
        double fraction = counts[shape] / mesh.cells;
        if (fraction > 0)
            add_cells(&mean, &context, fraction * interior, shape, degree);
        if (fraction > 0 && interior < 1)
            add_cells(&mean, &context, fraction * (1 - interior), shape, BOUNDARY_DEGREE);
    }
    return mean;
}

MemoryUse memory_model_predict(const Case *settings, MeshSize mesh,
                               MemoryConfiguration configuration) {
    Sizes sizes = case_sizes(settings, mesh.dimension);
    CellUse cell = predict_mean_cell(settings, mesh, sizes, configuration.is_aos);
    double owned = mesh.cells / configuration.rank_count;
    double ghosts = ghosts_around(owned, mesh.cells, mesh.dimension, settings->scheme.order + 1);
    double neighbours = ghosts_around(owned, mesh.cells, mesh.dimension, 1);
    MemoryUse use = {.operator_bytes = owned * cell.operator_bytes,
                     .layout_bytes = owned * (cell.layout_bytes + cell.overhead_bytes) +
                                     footprint_sum_ghosts(sizes, ghosts, neighbours),
                     .face_points = owned * cell.face_points};

    // The flat layout takes over the set-up's operators tile by tile. The AoS layout is allocated
    // whole beside them, and each array is copied to the emulated device before the host's is
    // released.
    double duplicate_bytes =
        (configuration.is_aos ? owned : fmin(owned, TILE_CELLS)) * cell.unpadded_operator_bytes;
    if (configuration.is_emulated)
        duplicate_bytes =
            fmax(duplicate_bytes,
                 owned * (configuration.is_aos ? cell.layout_bytes : cell.central_bytes));
    use.host_bytes = use.layout_bytes + (owned + ghosts) * cell.mesh_bytes + duplicate_bytes;
    use.field_bytes = fmax(owned * cell.field_bytes - duplicate_bytes, 0);
    return use;
}
