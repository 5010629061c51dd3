#include "solver/layout/fill.h"

#include <string.h>

#include "solver/mesh/measure.h"
#include "solver/scheme/green_gauss.h"

// Padding members are the cell itself, with weight -0: the product, -0, leaves any sum as it is.
static void fill_stencil(const StencilOperator *stencil, local_index cell, int members,
                         int unknowns, bool single, local_index *cells, void *matrix) {
    for (int member = 0; member < members; member++) {
        bool present = member < stencil->members;
        *AT(cells, member) = present ? stencil->cells[member] : cell;
        for (int unknown = 0; unknown < unknowns; unknown++) {
            bool given = present && unknown < stencil->unknowns;
            int from = member * stencil->unknowns + unknown;
            int to = operator_entry(members, unknowns, member, unknown);
            if (single)
                ((float *)matrix)[get_entry_offset(to, sizeof(float))] =
                    given ? ((const float *)stencil->matrix)[from] : -0.0F;
            else
                ((double *)matrix)[get_entry_offset(to, sizeof(double))] =
                    given ? ((const double *)stencil->matrix)[from] : -0.0;
        }
    }
}

static void fill_operators(const Layout *layout, Item item, const CellOperators *operators,
                           local_index cell, Sizes sizes) {
    BlockShape shape = block_shape(layout, item.block);
    fill_stencil(&operators->central, cell, shape.members, sizes.terms - 1, false,
                 CELL_PART(local_index, layout, item, PART_STENCIL),
                 get_central_operator(layout, item));
    int unknowns = sizes.sector_terms - 1;
    for (int sector = 0; sector < shape.sectors; sector++) {
        int first = sector * shape.sector_members;
        fill_stencil(&operators->sectors[sector], cell, shape.sector_members, unknowns, true,
                     AT(CELL_PART(local_index, layout, item, PART_SECTOR_STENCIL), first),
                     get_sector_operators(layout, item) +
                         get_sector_offset(sector, shape.sector_members, unknowns));
    }
    *CELL_PART(float, layout, item, PART_SECTOR_COUNT) = (float)operators->sector_count;
    *CELL_PART(float, layout, item, PART_CENTRED) = operators->centred;
}

static void fill_vectors(double *part, const Vector3 *vectors, int count) {
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < SPACE; axis++)
            *AT(part, i * SPACE + axis) = vectors[i].at[axis];
}

static void fill_basis(const Layout *layout, Item item, const Discretisation *discretisation,
                       local_index cell) {
    const Geometry *geometry = &discretisation->geometry;
    Vector3 points[MAX_CELL_FACE_POINTS];
    int count = cell_face_points(geometry, &discretisation->domain.mesh, cell, points);
    double reach[MAX_TERMS];
    basis_reach(geometry, cell, count, points, reach);
    for (int term = 1; term < geometry->terms; term++) {
        *AT(CELL_PART(double, layout, item, PART_BASIS_MEAN), term - 1) =
            cell_moments(geometry, cell)[term];
        // Raised, so that it is still a bound after rounding.
        *AT(CELL_PART(float, layout, item, PART_BASIS_REACH), term - 1) =
            (float)(reach[term] * (1 + 1e-6));
    }
    int padded = block_shape(layout, item.block).points;
    while (count < padded)
        points[count++] = points[0];
    fill_vectors(CELL_PART(double, layout, item, PART_FACE_POINTS), points, padded);
}

// Padding points lie at the centroid, and have no weight.
static void fill_history_points(const Layout *layout, Item item,
                                const Discretisation *discretisation, local_index cell) {
    Vector3 positions[MAX_VOLUME_POINTS];
    double weights[MAX_VOLUME_POINTS];
    int count = cell_history_points(&discretisation->geometry, &discretisation->domain.mesh, cell,
                                    positions, weights);
    for (int point = 0; point < count; point++) {
        double *entries =
            AT(CELL_PART(double, layout, item, PART_HISTORY_POINTS), point * (SPACE + 1));
        fill_vectors(entries, &positions[point], 1);
        *AT(entries, SPACE) = weights[point];
    }
}

// Padding sides have sign 0.
static void fill_sides(const Layout *layout, Item item, const Discretisation *discretisation,
                       local_index index) {
    const MeshCell *cell = mesh_cell(&discretisation->domain.mesh, index);
    const Faces *faces = &discretisation->faces;
    const local_index *of_side = faces->of_side + discretisation->domain.link_start[index];
    for (int side = 0; side < block_shape(layout, item.block).sides; side++)
        *AT(CELL_PART(local_index, layout, item, PART_SIDE_FACE), side) =
            of_side[side < cell->side_count ? side : 0];

    double volume = discretisation->geometry.shapes[index].volume;
    double *metrics = CELL_PART(double, layout, item, PART_METRICS);
    *AT(metrics, METRIC_VOLUME) = volume;
    for (int side = 0; side < cell->side_count; side++) {
        Face face = faces->faces[of_side[side]];
        *AT(CELL_PART(float, layout, item, PART_SIDE_SIGN), side) =
            face.left == index && face.side == side ? -1 : 1;
        Vector3 span = vector_scale(0.5 / volume, side_area_vector(cell, cell_sides(cell) + side));
        for (int axis = 0; axis < SPACE; axis++)
            *AT(metrics, METRIC_SPAN + axis) += fabs(span.at[axis]);
        *AT(metrics, METRIC_SURFACE_SPAN) += vector_length(span);
    }
}

// Padding sides repeat the first, with no weight.
static void fill_neighbours(const Layout *layout, Item item, const Discretisation *discretisation,
                            local_index index, Sizes sizes) {
    const Domain *domain = &discretisation->domain;
    const MeshCell *cell = mesh_cell(&domain->mesh, index);
    Vector3 weights[MAX_SIDES] = {};
    if (sizes.gradients)
        green_gauss_weights(domain, &discretisation->geometry, index, weights);
    for (int side = 0; side < block_shape(layout, item.block).sides; side++) {
        int source = side < cell->side_count ? side : 0;
        local_index neighbour = domain_links(domain, index)[source].cell;
        *AT(CELL_PART(local_index, layout, item, PART_SIDE_CELL), side) =
            neighbour == NO_CELL ? index : neighbour;
        int first = side * sizes.dimension;
        for (int axis = 0; sizes.gradients && axis < sizes.dimension; axis++)
            *AT(CELL_PART(double, layout, item, PART_SIDE_WEIGHT), first + axis) =
                weights[side].at[axis];
        if (sizes.flow_sheets == 1)
            continue;
        Vector3 area = side_area_vector(cell, cell_sides(cell) + source);
        for (int axis = 0; axis < sizes.dimension; axis++)
            *AT(CELL_PART(double, layout, item, PART_SIDE_NORMAL), first + axis) =
                area.at[axis] / vector_length(area);
    }
}

// After fill_sides.
static void fill_inputs(const Layout *layout, Item item, const CellInputs *inputs,
                        const Discretisation *discretisation, local_index cell, Sizes sizes) {
    const CellShape *extents = &discretisation->geometry.shapes[cell];
    CourantNumbers courant = {1, 1, 1};
    if (inputs->automatic)
        courant = stable_courant_numbers(inputs->automatic, inputs->method,
                                         cell_shape(mesh_cell(&discretisation->domain.mesh, cell)),
                                         extents->longest / extents->shortest);
    double *metrics = CELL_PART(double, layout, item, PART_METRICS);
    *AT(metrics, METRIC_PACE) = 1 / courant.sound;
    *AT(metrics, METRIC_VISCOUS_PACE) = courant.sound / courant.diffusion;
    for (int axis = 0; axis < SPACE; axis++)
        *AT(metrics, METRIC_SPAN + axis) *= courant.sound / courant.flow;
    for (int variable = 0; sizes.sources && variable < sizes.variables; variable++)
        *AT(CELL_PART(double, layout, item, PART_SOURCE), variable) =
            inputs->sources[(ptrdiff_t)cell * sizes.variables + variable];
}

static void fill_face(const Layout *layout, const Discretisation *discretisation, Sizes sizes,
                      local_index index) {
    const Domain *domain = &discretisation->domain;
    Face face = discretisation->faces.faces[index];
    const MeshCell *left = mesh_cell(&domain->mesh, face.left);
    const MeshSide *side = cell_sides(left) + face.side;
    Link right = domain_links(domain, face.left)[face.side];

    Vector3 vectors[PATCH_VECTORS + 1];
    side_patch(left, side, discretisation->geometry.centroids[face.left], vectors);
    if (right.cell == NO_CELL) {
        Vector3 area = side_area_vector(left, side); // to the centroid's mirror image
        vectors[PATCH_VECTORS] = vector_scale(
            2 * vector_dot(vectors[PATCH_ORIGIN], area) / vector_dot(area, area), area);
    } else {
        vectors[PATCH_VECTORS] =
            image_offset(&discretisation->geometry, &domain->mesh, face.left, right);
    }
    Item item = {index / BLOCK, index % BLOCK};
    double *geometry = FACE_PART(double, layout, item, PART_FACE_GEOMETRY);
    fill_vectors(geometry, vectors, PATCH_VECTORS + 1);
    const bool *centred = discretisation->operators.centred;
    *AT(geometry, FACE_CENTRED) =
        right.cell != NO_CELL && centred[face.left] && centred[right.cell];
    local_index *cells = FACE_PART(local_index, layout, item, PART_FACE_CELLS);
    *AT(cells, FACE_LEFT) = face.left;
    *AT(cells, FACE_RIGHT) = right.cell == NO_CELL ? side->boundary : right.cell;
    *AT(cells, FACE_LEFT_SHEET) = sizes.flow_sheets > 1 ? face.side : 0;
    *AT(cells, FACE_RIGHT_SHEET) = sizes.flow_sheets > 1 && right.cell != NO_CELL ? side->twin : 0;
}

static void fill_block(const Layout *layout, const LayoutPlan *plan, const CellInputs *inputs,
                       const Discretisation *discretisation, local_index block) {
    for (int lane = 0; lane < BLOCK; lane++) {
        Item item = {block, lane};
        local_index cell = plan->cells[(size_t)block * BLOCK + (size_t)lane];
        *CELL_PART(local_index, layout, item, PART_CELL) = cell;
        fill_operators(layout, item, cell_operators(&discretisation->operators, cell), cell,
                       plan->sizes);
        fill_basis(layout, item, discretisation, cell);
        fill_history_points(layout, item, discretisation, cell);
        fill_sides(layout, item, discretisation, cell);
        fill_neighbours(layout, item, discretisation, cell, plan->sizes);
        fill_inputs(layout, item, inputs, discretisation, cell, plan->sizes);
    }
}

static void fill_records(const Layout *layout, const Geometry *geometry, Sizes sizes,
                         local_index cell) {
    memcpy(cell_record(layout, RECORD_FRAME, SYMMETRIC_ENTRIES, 0, cell),
           &geometry->shapes[cell].to_frame, sizeof(Symmetric));
    if (sizes.centroids)
        memcpy(cell_record(layout, RECORD_CENTROID, sizes.dimension, 0, cell),
               geometry->centroids[cell].at, (size_t)sizes.dimension * sizeof(double));
}

void layout_fill(const Layout *layout, const BlockPlan *plan, const CellInputs *inputs,
                 Discretisation *discretisation) {
    for (int tile = 0; tile < discretisation->operators.tile_count; tile++) {
        for (CellKind kind = 0; kind < CELL_KINDS; kind++) {
            const local_index *start = plan->tile_start[kind] + tile;
#pragma omp parallel for
            for (local_index block = start[0]; block < start[1]; block++)
                fill_block(layout, &plan->layout, inputs, discretisation, block);
        }
        operators_release_tile(&discretisation->operators, tile);
    }
#pragma omp parallel for
    for (local_index face = 0; face < plan->layout.face_count; face++)
        fill_face(layout, discretisation, plan->layout.sizes, face);
#pragma omp parallel for
    for (local_index cell = 0; cell < plan->layout.record_count[RECORD_FRAME]; cell++)
        fill_records(layout, &discretisation->geometry, plan->layout.sizes, cell);
}
