// UCNS3D folders through the commands.
#include <math.h>

#include "solver/base/index.h"
#include "verify/tests/ucns3d/support.h"

#define LIST_FOLDER "ls -lA --full-time '" FOLDER "'"

static void a_folder_runs_and_stays_as_it_was(void **) {
    WRITE_FOLDER({8, "1 95"}, {39, "1 1 1"});
    make_gmsh_box(FOLDER "/grid.msh", "3");
    write_file(FOLDER "/FORCE.dat", "%s", "");
    RUN(0, "sh", "-c", LIST_FOLDER " >before");
    RUN(0, LOCKSTEP, "run", (FOLDER "/"), "--ranks", "2", "--out", "out");
    assert_int_equal(count_in_file("stdout", "line 30, scheme: "), 1);
    assert_true(run_number("out", "steps") == 2);
    RUN(0, "sh", "-c", LIST_FOLDER " | cmp - before");

    write_file("study.ini", "[peer]\ncase = " FOLDER "\nthreads = 1, 2\ntime.steps = 1\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "study");
    expect_in_file("stdout", "peer: " FOLDER);
    assert_int_equal(count_in_file("stdout", "line 30, scheme: "), 1);
}

static double first_step_on_unit_cubes(void) {
    RUN(0, LOCKSTEP, "run", FOLDER, "--set", "mesh.file=none", "--set", "mesh.divisions=5 5 5",
        "--set", "mesh.size=5 5 5", "--set", "time.steps=1", "--out", "out", "--force");
    return run_number("out", "time");
}

// (CFL / 3) / (s / h + (mu + k) / (2 h^2)), where h is 1/2 on these cells.
static double ucns3d_step(double signal_speed, double viscosity, double gas_constant) {
    double conductivity = viscosity * 1.25 * gas_constant / (0.25 * 0.75);
    return 0.9 / 3 / (2 * signal_speed + 2 * (viscosity + conductivity));
}

static void the_cfl_number_gives_ucns3ds_step(void **) {
    WRITE_FOLDER({8, "2 4"}, {18, "2 0.5 -0.75 0 -1"}, {39, "1 1 1"});
    expect_near(first_step_on_unit_cubes(), ucns3d_step(0.75 + 1, 0, 1), 1e-12);
    WRITE_FOLDER({39, "1 1 1"});
    expect_near(first_step_on_unit_cubes(), ucns3d_step(0.5 + 1, 2 * 0.5 * 3 / 500, 1), 1e-12);
    WRITE_FOLDER({18, "2 100 0 0 1e5"}, {39, "1 1 1"});
    expect_near(first_step_on_unit_cubes(),
                ucns3d_step(100 + sqrt(1.25 * 1e5 / 2), 2.0 * 100 * 3 / 500, 287.052874), 1e-12);
}

static void all_refusals_come_in_one_message(void **) {
    WRITE_FOLDER({5, "1 0 100"}, {8, "3 103"}, {11, "1 0 99"}, {18, "1 0 0 0 1"}, {30, "3 4 9 1 3"},
                 {33, "4 3 2 100"}, {36, "11 1 1 1 1"}, {39, "2 2 1"}, {42, "0 2"});
    RUN(0, "sh", "-c", "cd '" FOLDER "' && touch ADDA.DAT FILTER.DAT ROTFRAME.dat");
    RUN(2, LOCKSTEP, "run", FOLDER, "--ranks", "2");
    assert_int_equal(count_in_file("stderr", "lockstep: "), 1);
    assert_int_equal(count_in_file("stderr", "/UCNS3D.DAT:"), 16);
    expect_in_file("stderr", "/FILTER.DAT: ");
    expect_in_file("stderr", "/ROTFRAME.dat: a rotating frame is not supported");
}

static void notes_follow_the_settings(void **) {
    const char *const notes[] = {
        "line 5, code profile: ", "line 18, u velocity: ", "line 11, passive scalars: ",
        "line 33, stencil type: ", "grid.msh is not read: GRID.cel"};
    for (int expected = 0; expected <= 1; expected++) {
        WRITE_FOLDER({0});
        if (expected) {
            WRITE_FOLDER({5, "3 0 -1"}, {18, "1 10 0 0 -1"}, {21, "5 1 1 0"}, {11, "0 0 1"},
                         {33, "1 0 0 100"});
            write_file(FOLDER "/GRID.cel", "%s", "");
        }
        RUN(0, LOCKSTEP, "run", DAT, "--dry-run");
        for (size_t at = 0; at < COUNT_OF(notes); at++)
            assert_int_equal(count_in_file("stdout", notes[at]), expected);
    }
}

// A unit square whose bottom, right, top and left sides are in groups of these names.
static void write_gmsh_square(const char *bottom, const char *right, const char *top,
                              const char *left, const char *extra_commands) {
    write_file("square.geo",
               "Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; "
               "Point(4) = {0, 1, 0};\n"
               "Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {4, 3}; Line(4) = {1, 4};\n"
               "Curve Loop(1) = {1, 2, -3, -4}; Plane Surface(1) = {1};\n"
               "Transfinite Curve{1:4} = 7; Physical Surface(\"gas\") = {1};\n"
               "Physical Curve(\"%s\") = {1}; Physical Curve(\"%s\") = {2};\n"
               "Physical Curve(\"%s\") = {3}; Physical Curve(\"%s\") = {4};\n%s\n",
               bottom, right, top, left, extra_commands);
    RUN(0, "gmsh", "-2", "square.geo", "-o", (FOLDER "/grid.msh"));
}

static void gmsh_group_names_give_the_boundary_types(void **) {
    WRITE_FOLDER({5, "2 0 0"}, {39, "0 1 1"});
    // UCNS3D reads no periodic pairs, so these two sides stay boundaries.
    write_gmsh_square("Wall_lower", "OUTLET", "slip top", "inlet1",
                      "Periodic Curve{2} = {4} Translate{1, 0, 0};");
    RUN(0, LOCKSTEP, "run", FOLDER, "--out", "by-name");
    RUN(0, LOCKSTEP, "run", FOLDER, "--out", "explicit", "--set", "boundaries.Wall_lower=wall",
        "--set", "boundaries.OUTLET=outflow", "--set", "boundaries.slip top=symmetry", "--set",
        "boundaries.inlet1=inflow");
    RUN(0, "cmp", "by-name/hashes.csv", "explicit/hashes.csv");

    write_gmsh_square("wall", "periodic_right", "farfield", "periodic_left", "");
    RUN(2, LOCKSTEP, "run", FOLDER, "--out", "refused");
    expect_in_file("stderr", "UCNS3D.DAT:39: periodic flag = 0, but the mesh has periodic faces");
    WRITE_FOLDER({5, "2 0 0"}, {39, "1 1 1"});
    write_gmsh_square("wall", "periodic_right", "farfield", "periodic_left", "");
    RUN(0, LOCKSTEP, "run", FOLDER, "--out", "periodic");
    RUN(0, LOCKSTEP, "mesh", "info", FOLDER, "--json");
    expect_in_file("stdout", "\"periodic_faces\": 6");
    expect_in_file("stdout", "far-field");

    write_gmsh_square("wall", "outflow", "lid", "inflow", "");
    RUN(2, LOCKSTEP, "run", FOLDER, "--out", "unnamed");
    expect_in_file("stderr", "have no condition: lid");
}

static void the_mesh_must_agree_with_the_file(void **) {
    WRITE_FOLDER({8, "2 4"}, {39, "0 1 1"});
    write_gmsh_square("wall", "outflow", "farfield", "inflow", "");
    RUN(2, LOCKSTEP, "run", FOLDER, "--out", "dimension");
    expect_in_file("stderr", "UCNS3D.DAT:5: dimension = 3, but the mesh is 2D");
    edit_file(DAT, "3 0 0\n", "2 0 0\n");
    edit_file(DAT, "2 4\n", "2 75\n");
    edit_file(DAT, "2.0 0.5 0.0 0.0 -1", "0.2 0 0 0 5");
    RUN(2, LOCKSTEP, "run", FOLDER, "--out", "ambient");
    expect_in_file("stderr", "UCNS3D.DAT:18: u velocity = 0, and a free stream at rest");
    edit_file(DAT, "0.2 0 0 0 5", "0.2 0 0 0 1");
    RUN(0, LOCKSTEP, "run", FOLDER, "--out", "out");
}

static void fluent_face_headers_give_the_boundary_types(void **) {
    WRITE_FOLDER({5, "2 0 0"}, {39, "1 1 1"});
    // One cell. The zone sections contradict the headers, whose types are 3, 24 and 37.
    write_file(
        FOLDER "/grid.msh",
        "1(1 \"a stray digit\")\n(2 2)\n(10 (1 1 4 1 2)(0 0 1 0 1 1 0 1))\n(12 (2 1 1 1 3))\n"
        "(13 (3 1 2 3 2)(1 2 1 0 3 4 1 0))\n(13 (4 3 3 18 2)(2 3 1 0))\n"
        "(13 (5 4 4 25 2)(4 1 1 0))\n(45 (3 symmetry sides)())\n(45 (4 wall right)())\n");
    RUN(0, LOCKSTEP, "mesh", "info", FOLDER, "--json");
    expect_in_file("stdout", "\"periodic_faces\": 1");
    expect_in_file("stdout", "\"wall\"");
    expect_not_in_file("stdout", "symmetry");
    RUN(0, "cp", (FOLDER "/grid.msh"), "plain.msh");
    RUN(0, LOCKSTEP, "mesh", "info", "plain.msh", "--json");
    expect_in_file("stdout", "\"periodic_faces\": 0");
    expect_in_file("stdout", "symmetry");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_folder_runs_and_stays_as_it_was),
        SCRATCH_TEST(the_cfl_number_gives_ucns3ds_step),
        SCRATCH_TEST(all_refusals_come_in_one_message),
        SCRATCH_TEST(gmsh_group_names_give_the_boundary_types),
        SCRATCH_TEST(the_mesh_must_agree_with_the_file),
        SCRATCH_TEST(fluent_face_headers_give_the_boundary_types),
        SCRATCH_TEST(notes_follow_the_settings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
