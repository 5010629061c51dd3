// The aircraft generator.
#include "verify/tests/mesh/support.h"

#include <string.h>

#include "solver/mesh/aircraft/aircraft.h"
#include "solver/mesh/measure.h"

static const int64_t SIZES[] = {AIRCRAFT_MIN_CELLS, 9000, 20000};

static MeshSource aircraft(GeneratedGeometry geometry, int64_t cells) {
    return (MeshSource){.geometry = geometry, .box.cells = cells};
}

// A hexahedron's Jacobian has the same sign at every corner. The other shapes are far from flat.
static void assert_not_folded(const MeshCell *cell) {
    if (cell_shape(cell) != SHAPE_HEXAHEDRON)
        return;
    const MeshCorner *corners = cell_corners(cell);
    double first = 0;
    for (int corner = 0; corner < cell->corner_count; corner++) {
        int base = corner & 4;
        int neighbours[] = {base + (corner + 1) % 4, base + (corner + 3) % 4, corner ^ 4};
        Vector3 edges[3];
        for (int edge = 0; edge < 3; edge++)
            edges[edge] =
                vector_subtract(corners[neighbours[edge]].position, corners[corner].position);
        double jacobian = (base ? -1 : 1) * vector_dot(vector_cross(edges[0], edges[1]), edges[2]);
        first = corner ? first : jacobian;
        assert_true(jacobian * first > 0);
    }
}

static double largest_aspect_ratio_on(const Mesh *whole, const char *boundary) {
    double largest = 0;
    for (local_index place = 0; place < whole->cell_count; place++) {
        const MeshCell *cell = mesh_cell(whole, place);
        EdgeRange edges = cell_edge_range(cell);
        for (int side = 0; side < cell->side_count; side++) {
            int index = cell_sides(cell)[side].boundary;
            if (index != NO_BOUNDARY && !strcmp(whole->boundaries[index].name, boundary))
                largest = fmax(largest, edges.longest / edges.shortest);
        }
    }
    return largest;
}

static Mesh load_aircraft(GeneratedGeometry geometry, int64_t cells) {
    MeshSource source = aircraft(geometry, cells);
    Mesh mesh = load_checked(&source);
    Census census = take_census(&mesh);
    assert_near((double)census.cells, (double)cells, 0.15 * (double)cells);
    for (Shape shape = SHAPE_TETRAHEDRON; shape <= SHAPE_HEXAHEDRON; shape++)
        assert_true(census.shapes[shape] > 0);
    for (local_index place = 0; place < mesh.cell_count; place++)
        assert_not_folded(mesh_cell(&mesh, place));
    assert_true(boundary_faces(&mesh, "fuselage") > 0 && boundary_faces(&mesh, "wing") > 0);
    assert_int_equal(boundary_faces(&mesh, "unnamed"), 0);
    return mesh;
}

static void lm1021_is_valid(void **) {
    for (size_t size = 0; size < COUNT_OF(SIZES); size++) {
        Mesh mesh = load_aircraft(GEOMETRY_LM1021, SIZES[size]);
        mesh_free(&mesh);
    }
}

static void crm_has_wall_layers_on_three_aerofoils(void **) {
    static const char *const aerofoils[] = {"slat", "wing", "flap"};
    for (size_t size = 0; size < COUNT_OF(SIZES); size++) {
        Mesh mesh = load_aircraft(GEOMETRY_CRM, SIZES[size]);
        for (size_t at = 0; at < COUNT_OF(aerofoils); at++)
            assert_true(largest_aspect_ratio_on(&mesh, aerofoils[at]) >= 1000);
        mesh_free(&mesh);
    }
}

static void impossible_sizes_are_refused(void **) {
    MeshSource source = aircraft(GEOMETRY_CRM, AIRCRAFT_MIN_CELLS - 1);
    assert_refused(&source, "mesh.cells", "at least");
    source.box.cells = 1000000000000;
    assert_refused(&source, "the generated CRM", "ranks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lm1021_is_valid),
        cmocka_unit_test(crm_has_wall_layers_on_three_aerofoils),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
