// The box generator, and through it the assembly of elements.
#include "verify/tests/mesh/support.h"

#include "solver/mesh/box.h"
#include "solver/mesh/measure.h"

static MeshSource box(BoxShape shape, int64_t x, int64_t y, int64_t z, int periodic_axes) {
    return (MeshSource){
        .box = {.shape = shape,
                .size = {1.5, 2, 0.7},
                .divisions = {x, y, z},
                .jitter = BOX_MAX_JITTER,
                .seed = 7,
                .periodic = {periodic_axes & 1, periodic_axes & 2, periodic_axes & 4}}};
}

static Census census_of(MeshSource source) {
    Mesh mesh = load_checked(&source);
    Census census = take_census(&mesh);
    mesh_free(&mesh);
    return census;
}

static void check_box(const MeshSource *source) {
    const BoxSpec *spec = &source->box;
    Mesh mesh = load_checked(source);
    int dimension = box_dimension(spec->shape);
    double depth = dimension == 3 ? spec->size[2] : 1;
    assert_near(take_census(&mesh).volume, spec->size[0] * spec->size[1] * depth, 1e-12);
    int periods = 0;
    for (int axis = 0; axis < dimension; axis++) {
        char name[] = "xmax";
        name[0] = "xyz"[axis];
        assert_int_equal(boundary_faces(&mesh, name) == 0, spec->periodic[axis]);
        if (spec->periodic[axis])
            assert_true(mesh.periods[periods++].at[axis] == spec->size[axis]);
    }
    assert_int_equal(mesh.period_count, periods);
    assert_int_equal(mesh.boundary_count, 2 * (dimension - periods));
    mesh_free(&mesh);
}

static void every_shape_fills_the_box(void **) {
    static const int64_t divisions[][3] = {{1, 1, 1}, {2, 2, 2}, {1, 3, 2}, {5, 1, 1}, {7, 4, 5}};
    static const int periodic_axes[] = {0, 1, 6, 7};
    for (BoxShape shape = BOX_HEX; shape <= BOX_HYBRID; shape++)
        for (size_t size = shape == BOX_HYBRID; size < COUNT_OF(divisions); size++)
            for (size_t axes = 0; axes < COUNT_OF(periodic_axes); axes++) {
                const int64_t *bricks = divisions[size];
                MeshSource source =
                    box(shape, bricks[0], bricks[1], bricks[2], periodic_axes[axes]);
                check_box(&source);
            }
}

static void flat_shapes_fill_a_rectangle(void **) {
    for (BoxShape shape = BOX_QUAD; shape <= BOX_MIXED; shape++)
        for (int axes = 4; axes < 8; axes++)
            for (int64_t rows = 1; rows <= 4; rows += 3) {
                MeshSource source = box(shape, 7, rows, 1, axes);
                check_box(&source);
            }
    MeshSource source = box(BOX_MIXED, 0, 0, 0, 3);
    source.box.cells = 1500;
    Census mixed = census_of(source);
    assert_in_range(mixed.shapes[SHAPE_QUADRILATERAL], 420, 580);
    assert_in_range(mixed.shapes[SHAPE_TRIANGLE], 840, 1160);
    source = box(BOX_TRIANGLE, 4, 4, 2, 3);
    assert_refused(&source, "flat", "must be 1");
}

static void hybrid_has_all_four_shapes(void **) {
    Census small = census_of(box(BOX_HYBRID, 2, 2, 2, 7));
    for (Shape shape = SHAPE_TETRAHEDRON; shape <= SHAPE_HEXAHEDRON; shape++)
        assert_true(small.shapes[shape] > 0);
    Census large = census_of(box(BOX_HYBRID, 16, 16, 16, 7));
    assert_int_equal(large.shapes[SHAPE_HEXAHEDRON], 2048);
    assert_int_equal(large.shapes[SHAPE_PRISM], 2048);
    assert_int_equal(large.shapes[SHAPE_PYRAMID], 512);
    assert_int_equal(large.shapes[SHAPE_TETRAHEDRON], 11264);
}

static global_index cells_for(BoxShape shape, int64_t cells, double length) {
    return census_of((MeshSource){.box = {.shape = shape, .size = {length, 1, 1}, .cells = cells}})
        .cells;
}

static void divisions_follow_from_the_cell_count(void **) {
    assert_int_equal(cells_for(BOX_HEX, 32768, 1), 32768);
    assert_int_equal(cells_for(BOX_TET, 24576, 1), 24576);
    assert_int_equal(cells_for(BOX_PRISM, 1000, 4), 1000);
    assert_int_equal(cells_for(BOX_HEX, 100, 1e4), 100);
    assert_int_equal(cells_for(BOX_TET, 1, 1), 6);
    assert_in_range(cells_for(BOX_HYBRID, 1, 1), 4, 20);
}

static void jitter_is_bounded_and_seeded(void **) {
    MeshSource source = box(BOX_HEX, 6, 6, 6, 7);
    source.box.jitter = 0.1;
    Mesh mesh = load_checked(&source);
    double largest = 0;
    for (local_index cell = 0; cell < mesh.cell_count; cell++)
        for (int axis = 0; axis < 3; axis++) {
            double place =
                cell_corners(mesh_cell(&mesh, cell))->position.at[axis] * 6 / source.box.size[axis];
            largest = fmax(largest, fabs(place - rint(place)));
        }
    assert_true(largest > 0.09 && largest <= 0.1);
    source.box.seed++;
    Mesh other = load_checked(&source);
    assert_true(cell_volume(mesh_cell(&mesh, 0)) != cell_volume(mesh_cell(&other, 0)));
    mesh_free(&other);
    mesh_free(&mesh);
}

static void bad_boxes_are_refused(void **) {
    MeshSource source = box(BOX_TET, 2, 2, 2, 7);
    source.box.jitter = 0.26;
    assert_refused(&source, "jitter", "0.25");
    source = box(BOX_HEX, 2, 0, 2, 7);
    assert_refused(&source, "box", "division");
    source = box(BOX_HEX, 0, 0, 0, 7);
    assert_refused(&source, "box", "cells");
    source = box(BOX_HEX, 9000, 9000, 9000, 7);
    assert_refused(&source, "too large", "ranks");
    source = box(BOX_HYBRID, 1, 2, 9, 7);
    assert_refused(&source, "hybrid", "3 bricks");
    source.box.size[1] = 0;
    assert_refused(&source, "size", "positive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_fills_the_box),
        cmocka_unit_test(flat_shapes_fill_a_rectangle),
        cmocka_unit_test(hybrid_has_all_four_shapes),
        cmocka_unit_test(divisions_follow_from_the_cell_count),
        cmocka_unit_test(jitter_is_bounded_and_seeded),
        cmocka_unit_test(bad_boxes_are_refused),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
