#include "solver/instruments/workload.h"

static void add_stencil(StencilWork *load, const StencilOperator *stencil, int terms) {
    load->count++;
    load->members += stencil->members;
    load->entries += stencil->members * (stencil->unknowns < terms ? stencil->unknowns : terms - 1);
}

static void add_sides(Workload *load, const Discretisation *discretisation, local_index cell) {
    // Vectors of the patch that are not zero, and the way to the other centroid.
    static const int VECTORS[FACE_SHAPES] = {
        [FACE_EDGE] = 3, [FACE_TRIANGLE] = 4, [FACE_QUADRILATERAL] = 5};
    const Domain *domain = &discretisation->domain;
    int sides = domain_side_count(domain, cell);
    int on_boundary = 0;
    for (int side = 0; side < sides; side++) {
        local_index other = domain_links(domain, cell)[side].cell;
        FaceShape shape = side_shape(cell_sides(mesh_cell(&domain->mesh, cell)) + side);
        int points = discretisation->geometry.face_rules[shape].count;
        FaceWork *faces = other == NO_CELL ? &load->boundary : &load->inner;
        // A face between two owned cells is met from both.
        double share = other != NO_CELL && other < domain->owned_count ? 0.5 : 1;
        faces->count += share;
        faces->points += share * points;
        faces->geometry += share * VECTORS[shape] * load->dimension;
        load->own_points += other == NO_CELL ? points : 0.5 * points;
        on_boundary += other == NO_CELL;
    }
    load->sides += sides;
    load->boundary.cells += on_boundary > 0;
    load->inner.cells += on_boundary < sides;
}

Workload workload_count(const Discretisation *discretisation, Sizes sizes) {
    const Domain *domain = &discretisation->domain;
    Workload load = {.dimension = domain->mesh.dimension,
                     .degree = discretisation->geometry.degree,
                     .sizes = sizes,
                     .cells = domain->owned_count,
                     .inner.cells = domain->near_count - domain->owned_count};
    for (local_index cell = 0; cell < domain->owned_count; cell++) {
        const CellOperators *operators = cell_operators(&discretisation->operators, cell);
        add_stencil(&load.central, &operators->central, sizes.terms);
        for (int sector = 0; sector < operators->sector_count; sector++)
            add_stencil(&load.sectors, &operators->sectors[sector], sizes.sector_terms);
        add_sides(&load, discretisation, cell);
    }
    for (local_index cell = domain->owned_count; cell < domain->mesh.cell_count; cell++)
        load.stencil_ghosts += discretisation->operators.in_a_stencil[cell];
    return load;
}
