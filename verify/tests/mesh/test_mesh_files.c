// Small files written out here: what they give, and how faults in them are reported.
#include "verify/tests/mesh/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"

// Two tetrahedra of opposite winding, with sparse tags.
static const char GMSH[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
                           "$PhysicalNames\n1\n2 7 \"the floor\"\n$EndPhysicalNames\n"
                           "$Nodes\n5\n" // line 9
                           "10 0 0 0\n20 1 0 0\n30 0 1 0\n9000000000 0 0 1\n50 1 1 1\n"
                           "$EndNodes\n$Elements\n3\n" // line 17
                           "1 2 2 7 1 10 20 30\n"
                           "2 4 2 1 1 10 20 30 9000000000\n"
                           "3 4 2 1 1 30 20 9000000000 50\n"
                           "$EndElements";

// One pentagonal prism, its faces wound at random, periodic along z to seven digits.
static const char FLUENT[] = "(0 \"a ( in a comment\")\n(2 3)\n"
                             "(10 (0 1 a 0))\n(12 (0 1 1 0))\n(13 (0 1 7 0))\n"
                             "(10 (1 1 a 1 3)(\n" // line 6
                             "0 0 0\n2 0 0\n2 1 0\n1 2 0\n0 1 0\n"
                             "0 0 1\n2 0 1\n2.0000003 1 1\n1 2 0.9999999\n0 1 1))\n"
                             "(12 (2 1 1 1 7))\n"
                             "(13 (10 1 5 3 4)(\n" // line 18
                             "1 2 7 6 1 0\n7 8 3 2 1 0\n3 4 9 8 0 1\n4 5 a 9 1 0\n6 a 5 1 1 0))\n"
                             "(13 (4 6 6 c 5)(5 1 2 3 4 5 1 0))\n" // line 24
                             "(13 (5 7 7 8 5)(5 8 9 a 6 7 1 0))\n"
                             "(18 (1 1 4 5)(6 7))\n"
                             "(45 (16 wall sides)())";

// One triangle and one square, the sections in an unusual order.
static const char SU2[] = "% a comment\nNDIME= 2\nNPOIN= 5 5\n" // line 3
                          "0 0 0\n1 0 1\n1 1\n0 1\n2 0.5D0\n"
                          "NELEM= 2\n9 0 1 2 3 0\n5 1 2 4\n" // lines 9 to 11
                          "NMARK= 1\nMARKER_TAG=1.in\nMARKER_ELEMS= 1\n3 3 0\n"
                          "FFD_NBOX= 1\n0 0 0";

// One pyramid.
static const char UGRID[] = "5 1 1 0 1 0 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 3\n"
                            "1 2 5\n1 2 3 4\n8\n9\n2 1 5 3 4";

static const char *const TEXTS[] = {GMSH, FLUENT, SU2, UGRID};

static MeshSource written(const char *text, size_t length, const char *mode) {
    return write_file(text[0] == UGRID[0] ? "written.ugrid" : "written.msh", text, length, mode);
}

static MeshSource edited(const char *text, const char *old, const char *new) {
    char *changed = replaced(text, old, new);
    MeshSource source = written(changed, strlen(changed), "wT");
    free(changed);
    return source;
}

static Mesh load_text(const char *text, const char *mode) {
    MeshSource source = written(text, strlen(text), mode);
    return load_checked(&source);
}

static void gmsh_elements_in_either_winding(void **) {
    Mesh mesh = load_text(GMSH, "wT");
    assert_near(take_census(&mesh).volume, 0.5, 1e-15);
    assert_int_equal(boundary_faces(&mesh, "the floor"), 1);
    assert_int_equal(boundary_faces(&mesh, "unnamed"), 5);
    mesh_free(&mesh);
}

static void fluent_polyhedron_is_its_own_neighbour(void **) {
    Mesh mesh = load_text(FLUENT, "wT");
    Census census = take_census(&mesh);
    assert_int_equal(census.shapes[SHAPE_POLYHEDRON], 1);
    assert_near(census.volume, 3, 1e-15);
    assert_int_equal(census.boundary_faces, 5);
    assert_int_equal(boundary_faces(&mesh, "sides"), 5);
    assert_int_equal(mesh.period_count, 1);
    mesh_free(&mesh);
}

static void fluent_periodic_zones_without_pairs_meet_across_the_box(void **) {
    MeshSource source = edited(FLUENT, "(18 (1 1 4 5)(6 7))\n", "");
    Mesh mesh = load_checked(&source);
    assert_int_equal(mesh.period_count, 1);
    assert_int_equal(take_census(&mesh).boundary_faces, 5);
    mesh_free(&mesh);
}

static void gmsh_periodic_entities_without_nodes_meet_across_the_box(void **) {
    MeshSource source =
        write_text("written.msh",
                   "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
                   "$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n$EndNodes\n"
                   "$Elements\n3\n1 1 2 7 1 2 3\n2 1 2 7 2 4 1\n3 3 2 8 1 1 2 3 4\n$EndElements\n"
                   "$Periodic\n1\n1 1 2\n0\n$EndPeriodic\n");
    Mesh mesh = load_checked(&source);
    assert_int_equal(mesh.period_count, 1);
    assert_int_equal(take_census(&mesh).boundary_faces, 2);
    mesh_free(&mesh);
}

static void su2_sections_in_any_order(void **) {
    Mesh mesh = load_text(SU2, "wT");
    assert_int_equal(mesh.dimension, 2);
    assert_near(take_census(&mesh).volume, 1.5, 1e-15);
    assert_int_equal(boundary_faces(&mesh, "1.in"), 1);
    assert_int_equal(boundary_faces(&mesh, "unnamed"), 4);
    mesh_free(&mesh);
}

static void ugrid_pyramid_has_its_apex_third(void **) {
    Mesh mesh = load_text(UGRID, "wT");
    assert_near(take_census(&mesh).volume, 1, 1e-15);
    assert_int_equal(boundary_faces(&mesh, "8"), 1);
    assert_int_equal(boundary_faces(&mesh, "9"), 1);
    mesh_free(&mesh);
}

static void fluent_zone_sections_overrule_the_faces(void **) {
    static const struct {
        const char *section;
        BoundaryKind kind;
    } zones[] = {{"", KIND_WALL},
                 {"(39 (16 Pressure-Far-Field sides)())", KIND_FAR_FIELD},
                 {"(45 (16 axis sides)())", KIND_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        MeshSource source = edited(FLUENT, "(45 (16 wall sides)())", zones[i].section);
        Mesh mesh = load_checked(&source);
        assert_int_equal(mesh.boundaries[0].kind, zones[i].kind);
        mesh_free(&mesh);
    }
}

static void line_ends_blanks_case_and_gzip_change_nothing(void **) {
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        char *loose = NEW(char, 8 * strlen(TEXTS[i]));
        char *end = loose;
        for (const char *character = TEXTS[i]; *character; character++) {
            if (*character == '\n')
                end = stpcpy(end, " \r\n\r\n\t");
            else if (*character == '=')
                end = stpcpy(end, " = ");
            else if (*character == ' ')
                end = stpcpy(end, " \t ");
            else
                *end++ = (char)(isalpha(*character) ? *character ^ ' ' : *character);
        }
        Mesh plain = load_text(TEXTS[i], "wT");
        Mesh other = load_text(loose, "w");
        assert_same_cells(&other, &plain);
        mesh_free(&other);
        mesh_free(&plain);
        free(loose);
    }
}

static void faults_name_their_line_and_cause(void **) {
    static const struct {
        const char *text, *old, *new, *line, *cause;
    } faults[] = {
        {GMSH, "$MeshFormat", "solid", ".msh:1:", "known format"},
        {GMSH, "2.2 0 8", "4 0 8", ".msh:2:", "version"},
        {GMSH, "$Nodes\n5", "$Nodes\n5000000000000", ".msh:9:", "cannot hold"},
        {GMSH, "20 1 0 0", "20 1 nan 0", ".msh:11:", "finite number"},
        {GMSH, "50 1 1 1", "20 1 1 1", ".msh:14:", "defined twice"},
        {GMSH, "7 1 10 20 30", "7 1 10 20 31", ".msh:18:", "never defined"},
        {GMSH, "9000000000 50", "9000000000 51", ".msh:20:", "never defined"},
        {GMSH, "9000000000 50", "9000000000 20", ".msh:20:", "node 20 twice"},
        {GMSH, "3 4 2", "3 999 2", ".msh:20:", "type 999"},
        {GMSH, "50 1 1 1", "50 1 1 -1", ".msh:20:", "zero volume"},
        {GMSH, "50 1 1 1", "50 0.1 0.1 0.1", ".msh:19:", "inverted"},
        {GMSH, "1 2 2 7 1 10 20 30", "1 4 2 1 1 20 30 9000000000 50", ".msh:18:", "three or more"},
        {GMSH, "$EndElements",
         "$EndElements\n$Periodic\n1\n2 1 2\nAffine 0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1\n",
         ".msh:25:", "rotational"},
        {FLUENT, "(12 (0 1 1 0))", "(12 (0 1 fffffffff 0))", ".msh:4:", "cannot hold"},
        {FLUENT, "(13 (0 1 7 0))", "(13 (0 1 8 0))", ".msh:5:", "declares 8 faces"},
        {FLUENT, "3 2 1 0", "3 2 2 0", ".msh:20:", "cell 2"},
        {FLUENT, "3 4 9 8", "3 4 9 7", ".msh:19:", "do not close"},
        {FLUENT, "7 7 8 5)(5 8 9 a 6 7 1 0))\n(18 (1 1 4 5)(6 7))", "7 7 3 5)(5 8 9 a 6 7 1 0))",
         ".msh:24:", "unmatched"},
        {FLUENT, "(6 7)", "(6 3)", ".msh:26:", "not in a periodic zone"},
        {FLUENT, "2.0000003 1 1", "2.05 1 1", ".msh:26:", "do not match"},
        {SU2, "NPOIN= 5", "NPOIN= 500", ".msh:3:", "cannot hold"},
        {SU2, "NELEM= 2", "NELEM= 1", ".msh:11:", "longer than its count"},
        {SU2, "2 3 0", "2", ".msh:10:", "too few"},
        {SU2, "5 1 2 4", "10 1 2 4 0", ".msh:11:", "type 10"},
        {SU2, "5 1 2 4", "5 1 2 5", ".msh:11:", "never defined"},
        {SU2, "NMARK= 1", "NMARK= 2", ".msh:17:", "declares 2 markers"},
        {SU2, "NDIME", "NZONE= 2\nNDIME", ".msh:2:", "several zones"},
        {UGRID, "0 1 0 0", "0 1 0 3", ".ugrid:1:", "cannot hold"},
        {UGRID, "5 3 4", "5 3 6", ".ugrid:11:", "never defined"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        MeshSource source = edited(faults[i].text, faults[i].old, faults[i].new);
        assert_refused(&source, faults[i].line, faults[i].cause);
    }
}

static void only_a_bare_mesh_takes_the_periodic_axes(void **) {
    MeshSource source = written(GMSH, strlen(GMSH), "wT");
    source.box.periodic[0] = true;
    Mesh named = load_checked(&source);
    assert_int_equal(named.period_count, 0);
    mesh_free(&named);
    source.file = edited(GMSH, "1 2 2 7 1", "1 2 2 0 1").file;
    assert_refused(&source, ".msh:14:", "unmatched");
}

static void every_truncation_is_refused(void **) {
    const size_t complete[] = {strlen(GMSH), (size_t)(strstr(FLUENT, "\n(18") - FLUENT),
                               (size_t)(strstr(SU2, "\nFFD") - SU2), strlen(UGRID)};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        for (size_t length = 0; length < complete[i]; length++) {
            MeshSource source = written(TEXTS[i], length, "wT");
            assert_refused(&source, source.file, length ? ":" : "empty");
        }
}

static void unreadable_files_are_refused(void **) {
    MeshSource source = written(GMSH, strlen(GMSH), "w");
    assert_int_equal(truncate(source.file, 120), 0);
    assert_refused(&source, source.file, "gzip data is truncated");
    unlink(source.file);
    MPI_Barrier(MPI_COMM_WORLD);
    assert_refused(&source, source.file, "No such file");
    assert_refused(&(MeshSource){.file = "."}, ".:", "not a regular file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gmsh_elements_in_either_winding),
        cmocka_unit_test(fluent_polyhedron_is_its_own_neighbour),
        cmocka_unit_test(fluent_periodic_zones_without_pairs_meet_across_the_box),
        cmocka_unit_test(gmsh_periodic_entities_without_nodes_meet_across_the_box),
        cmocka_unit_test(su2_sections_in_any_order),
        cmocka_unit_test(ugrid_pyramid_has_its_apex_third),
        cmocka_unit_test(fluent_zone_sections_overrule_the_faces),
        cmocka_unit_test(line_ends_blanks_case_and_gzip_change_nothing),
        cmocka_unit_test(faults_name_their_line_and_cause),
        cmocka_unit_test(only_a_bare_mesh_takes_the_periodic_axes),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(unreadable_files_are_refused),
    };
    return run_on_all_ranks(tests, COUNT_OF(tests));
}
