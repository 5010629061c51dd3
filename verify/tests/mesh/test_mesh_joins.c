// Faces that meet by where they lie: named periodic pairs, and interfaces that do not conform.
#include "verify/tests/mesh/support.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/mesh/formats/fluent_write.h"

// A wall layer a millionth thick, under a square. The right side is off by a thousandth of that.
static const char LAYERS[] = "NDIME= 2\nNELEM= 2\n9 0 1 3 2\n9 2 3 5 4\n"
                             "NPOIN= 6\n0 0\n1 0\n0 1e-6\n1 1.001e-6\n0 1\n1 1\nNMARK= 3\n"
                             "MARKER_TAG= left\nMARKER_ELEMS= 2\n3 0 2\n3 2 4\n"
                             "MARKER_TAG= right\nMARKER_ELEMS= 2\n3 5 3\n3 1 3\n"
                             "MARKER_TAG= top\nMARKER_ELEMS= 1\n3 4 5\n";

static void pairs_match_within_the_local_size(void **) {
    MeshSource source = write_text("layers.su2", LAYERS);
    source.periodic_pairs = " right\tleft ";
    source.scale = 0.5;
    Mesh mesh = load_checked(&source);
    assert_true(mesh.period_count == 1 && mesh.periods[0].at[0] == 0.5);
    assert_near(take_census(&mesh).volume, 0.25, 1e-15);
    assert_int_equal(take_census(&mesh).boundary_faces, 2);
    mesh_free(&mesh);

    char *off = replaced(LAYERS, "1.001e-6", "2e-6");
    write_text(source.file, off);
    assert_refused(&source, "unmatched", "of which 1 meet");
    free(off);
}

static void bad_pairs_are_refused(void **) {
    MeshSource source = write_text("layers.su2", LAYERS);
    source.periodic_pairs = "left rigth";
    assert_refused(&source, "'rigth'", "left, right, top");
    source.periodic_pairs = "left right top";
    assert_refused(&source, "another boundary", "'top'");
    source.periodic_pairs = "left top";
    assert_refused(&source, "unmatched", "'top' has 1");
}

static void named_sides_of_a_box_pair_up(void **) {
    MeshSource box = {.box = {.shape = BOX_HYBRID, .size = {1, 2, 3}, .divisions = {7, 6, 5}}};
    Mesh walled = load_checked(&box);
    Error error = {};
    assert_true(comm_rank(MPI_COMM_WORLD) || fluent_write(&walled, "box.msh", &error));
    MPI_Barrier(MPI_COMM_WORLD);
    Mesh mesh = load_checked(&(MeshSource){.file = "box.msh", .periodic_pairs = "zmax zmin"});
    assert_true(mesh.period_count == 1 && mesh.periods[0].at[2] == 3);
    assert_int_equal(mesh.boundary_count, 4);
    mesh_free(&mesh);
    mesh_free(&walled);
}

// Nodes 1, 4 and 2 lie on x = 1, and so do the duplicates 8 and 9 of its ends.
static MeshSource beside_a_square(const char *cells, const char *markers) {
    char *text = format_text("NDIME= 2\nNPOIN= 10\n0 0\n1 0\n1 1\n0 1\n1 0.3\n2 0\n2 0.5\n2 1\n"
                             "1 0\n1 1\nNELEM= %s9 0 1 2 3\nNMARK= %s",
                             cells, markers);
    MeshSource source = write_text("beside.su2", text);
    free(text);
    return source;
}

static void hanging_nodes_are_refused(void **) {
    static const char two[] = "3\n9 1 5 6 4\n9 4 6 7 2\n";
    MeshSource source = beside_a_square(two, "0\n");
    assert_refused(&source, "beside.su2:1", "hanging nodes");
    source = beside_a_square(two, "1\nMARKER_TAG= all\nMARKER_ELEMS= 3\n3 1 2\n3 1 4\n3 4 2\n");
    assert_refused(&source, "hanging nodes", "non-conforming");
}

static void duplicate_nodes_need_a_name(void **) {
    static const char one[] = "2\n9 8 5 7 9\n";
    MeshSource source = beside_a_square(one, "0\n");
    assert_refused(&source, "non-conforming interface", "duplicate nodes");

    source = beside_a_square(one, "2\nMARKER_TAG= a\nMARKER_ELEMS= 1\n3 1 2\n"
                                  "MARKER_TAG= b\nMARKER_ELEMS= 1\n3 8 9\n");
    Mesh mesh = load_checked(&source);
    assert_int_equal(take_census(&mesh).boundary_faces, 8);
    mesh_free(&mesh);
    source.periodic_pairs = "a b";
    mesh = load_checked(&source);
    assert_int_equal(take_census(&mesh).boundary_faces, 6);
    assert_int_equal(mesh.period_count, 0);
    mesh_free(&mesh);
}

// The quadrilateral is warped, so the triangles lie off it.
static void a_quadrilateral_against_triangles_is_refused(void **) {
    MeshSource source = write_text(
        "split.su2", "NDIME= 3\nNPOIN= 6\n0 0 0\n1 0 0\n1 1 0.3\n0 1 0\n0.5 0.5 -1\n0.5 0.5 1\n"
                     "NELEM= 3\n14 0 1 2 3 4\n10 0 1 2 5\n10 0 2 3 5\nNMARK= 0\n");
    assert_refused(&source, "split.su2:10:", "non-conforming");
}

static void one_thin_layer_of_cells_conforms(void **) {
    MeshSource box = {.box = {.shape = BOX_TET, .size = {1, 1, 1e-9}, .divisions = {3, 3, 1}}};
    Mesh mesh = load_checked(&box);
    assert_int_equal(boundary_faces(&mesh, "zmin"), 18);
    mesh_free(&mesh);
    mesh = load_file_checked(write_text("thin.su2", "NDIME= 2\nNPOIN= 4\n0 0\n1 0\n1 1e-5\n0 1e-5\n"
                                                    "NELEM= 1\n9 0 1 2 3\nNMARK= 0\n")
                                 .file);
    assert_int_equal(boundary_faces(&mesh, "unnamed"), 4);
    mesh_free(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_match_within_the_local_size),
        cmocka_unit_test(bad_pairs_are_refused),
        cmocka_unit_test(named_sides_of_a_box_pair_up),
        cmocka_unit_test(hanging_nodes_are_refused),
        cmocka_unit_test(duplicate_nodes_need_a_name),
        cmocka_unit_test(a_quadrilateral_against_triangles_is_refused),
        cmocka_unit_test(one_thin_layer_of_cells_conforms),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
