// Folders that UCNS3D itself has run or ships. They are not part of the repository.
#include "verify/system/files.h"
#include "verify/tests/ucns3d/support.h"

#define PEER SAMPLE_FOLDER "/peer-cases"
#define SHIPPED_BY_UCNS3D SAMPLE_FOLDER "/meshes/ucns3d"

// The expected steps are those that UCNS3D printed. Its cell averages come from other quadrature
// rules, and are furthest from ours on tetrahedra at order 3.
static void the_first_step_is_ucns3ds(void **) {
    RUN(0, "sh", "-c", "cp \"$0/UCNS3D.DAT\" . && cp \"$0/hex16.msh.gz\" grid.msh.gz", (PEER));
    RUN(0, LOCKSTEP, "run", ".", "--set", "time.steps=1", "--out", "hex");
    expect_near(run_number("hex", "time"), 5.2803751970386920e-2, 1e-5);
    if (SANITIZED) // six times the cells, and no other code
        return;
    RUN(0, LOCKSTEP, "run", (PEER), "--set", ("mesh.file=" PEER "/tet16.msh.gz"), "--set",
        "scheme.order=3", "--set", "time.steps=1", "--out", "tet");
    expect_near(run_number("tet", "time"), 2.1258258445778999e-2, 1e-4);
}

static void a_folder_of_several_meshes_lists_them(void **) {
    RUN(2, LOCKSTEP, "run", PEER);
    expect_message("hex16.msh.gz, hex32.msh.gz, hybrid16.msh.gz, tet16.msh.gz");
}

static void the_rotor_is_refused_in_full(void **) {
    RUN(2, LOCKSTEP, "run", SHIPPED_BY_UCNS3D "/caradonna");
    expect_in_file("stderr", ":18: u velocity = 0");
    expect_in_file("stderr", ":36: time scheme = 10 (implicit)");
    expect_in_file("stderr", "ROTFRAME.dat");
}

static void linear_advection_is_refused(void **) {
    RUN(2, LOCKSTEP, "run", SHIPPED_BY_UCNS3D "/default-config");
    expect_in_file("stderr", ":8: equations = 3 (linear advection)");
    assert_int_equal(count_in_file("stderr", "/UCNS3D.DAT:8:"), 1);
}

// The second case has no grid of its own, and asks for MUSCL in characteristic variables.
static void both_vortices_run(void **) {
    RUN(0, LOCKSTEP, "run", (SHIPPED_BY_UCNS3D "/catalyst_example"), "--set", "time.steps=2",
        "--out", "viscous");
    assert_true(run_number("viscous", "cells") == 8192);
    RUN(0, LOCKSTEP, "run", (SHIPPED_BY_UCNS3D "/taylor_green_vortex"), "--set", "time.steps=1",
        "--set", "scheme.variables=conserved", "--set",
        ("mesh.file=" SHIPPED_BY_UCNS3D "/catalyst_example/GRID.cel"), "--out", "inviscid");
    expect_in_file("inviscid/run.json", "\"venkatakrishnan\"");
}

static void the_double_mach_reflection_runs(void **) {
    WRITE_FOLDER({5, "2 0 0"}, {8, "2 102"}, {24, "1.4 1 1 1"}, {30, "2 1 2 1 1"}, {39, "0 0 1"},
                 {18, DOUBLE_MACH_INFLOW}, {48, "0.2 10 3600"});
    RUN(0, LOCKSTEP, "run", FOLDER, "--set",
        ("mesh.file=" SAMPLE_FOLDER "/meshes/fluent/icem2d_double_mach.msh"), "--out", "out");
    assert_true(run_number("out", "steps") == 10);
}

int main(void) {
    if (!file_exists(PEER, "UCNS3D.DAT") || !file_exists(SHIPPED_BY_UCNS3D, "caradonna")) {
        puts("skipped: the sample folders are not in " SAMPLE_FOLDER);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_first_step_is_ucns3ds),
        SCRATCH_TEST(a_folder_of_several_meshes_lists_them),
        SCRATCH_TEST(the_rotor_is_refused_in_full),
        SCRATCH_TEST(linear_advection_is_refused),
        SCRATCH_TEST(both_vortices_run),
        SCRATCH_TEST(the_double_mach_reflection_runs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
