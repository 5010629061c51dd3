// Variant, ranks and threads change no bit of the final state or of history.csv.
#include "verify/tests/harness/support.h"

#if HAS_EMULATED_DEVICE
#define VARIANTS "variants = flat-cpu, flat-scalar, aos-cpu, flat-gpu\ndevice = emulated\n"
#else
#define VARIANTS "variants = flat-cpu, flat-scalar, aos-cpu\n"
#endif

static void expect_same_bits(const char *section) {
    write_file("study.ini", "[invariance]\n" VARIANTS "%s", section);
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "Verification passed");
}

static void on_jittered_meshes_at_every_order(void **) {
    expect_same_bits(INVARIANCE_MATRIX);
}

static void with_ranks_that_hold_no_cells(void **) {
    expect_same_bits("case = tgv\nmesh.divisions = 2 2 1\nmesh.jitter = 0.15\nscheme.order = 3\n"
                     "time.steps = 10\nranks = 1, 7\n");
}

static void with_every_kind_of_boundary(void **) {
    expect_same_bits(
        TINY_PROBLEM
        "mesh.shape = hybrid\nmesh.jitter = 0.1\nmesh.periodic = none\nranks = 1, 3\n"
        "boundaries.xmin = supersonic-inflow\nboundaries.xmax = outflow pressure 0.9\n"
        "boundaries.ymin = symmetry\nboundaries.ymax = far-field\n"
        "boundaries.zmin = wall\nboundaries.zmax = wall temperature 1.1 velocity 1 0 0\n");
}

// The cells at the wall are thin and curved, so their stencils are straightened.
static void in_2d_with_local_steps_round_a_cylinder(void **) {
    write_file("cylinder.geo", "%s",
               "Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0};\n"
               "Point(4) = {3, 0, 0}; Point(5) = {0, 3, 0};\n"
               "Circle(1) = {2, 1, 3}; Circle(2) = {4, 1, 5}; Line(3) = {2, 4}; Line(4) = {3, 5};\n"
               "Curve Loop(1) = {3, 2, -4, -1}; Plane Surface(1) = {1};\n"
               "Transfinite Curve{1, 2} = 13; Transfinite Curve{3, 4} = 25 Using Progression 1.3;\n"
               "Transfinite Surface{1}; Recombine Surface{1}; Physical Surface(1) = {1};\n"
               "Physical Curve(\"body\") = {1}; Physical Curve(\"far\") = {2, 4}; Physical "
               "Curve(\"axis\") = {3};\n");
    RUN(0, "gmsh", "-2", "cylinder.geo", "-o", "cylinder.msh");
    expect_same_bits(
        "case = tgv\nmesh.file = cylinder.msh\nflow.initial = free-stream\nflow.mach = 0.3\n"
        "scheme.order = 3, 5\ntime.stepping = local\ntime.steps = 10\nranks = 1, 3\nsample = "
        "pairwise\n"
        "boundaries.body = wall\nboundaries.far = far-field\nboundaries.axis = symmetry\n");
}

static void on_a_periodic_box_from_gmsh(void **) {
    make_gmsh_box("box.msh", "5");
    RUN(0, LOCKSTEP, "mesh", "info", "box.msh", "--json");
    json_t *info = json_load_file("stdout", 0, nullptr);
    assert_in_range((int)(100 * record_number(info, "volume")), 24804, 24805); // (2 pi)^3
    char size[32];
    int cells = (int)record_number(info, "cells");
    snprintf(size, sizeof size, "(%d,%03d cells,", cells / 1000, cells % 1000);
    json_decref(info);
    expect_same_bits("case = tgv\nmesh.file = box.msh\nscheme.order = 3\ntime.steps = 10\n"
                     "ranks = 1, 3\n");
    expect_in_file("stdout", size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(on_jittered_meshes_at_every_order),
        SCRATCH_TEST(with_ranks_that_hold_no_cells),
        SCRATCH_TEST(with_every_kind_of_boundary),
        SCRATCH_TEST(in_2d_with_local_steps_round_a_cylinder),
        SCRATCH_TEST(on_a_periodic_box_from_gmsh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
