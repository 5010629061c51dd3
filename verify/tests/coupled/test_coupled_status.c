// When the coupled solver counts as converged, how it recovers, and its checkpoints.
#include "verify/tests/coupled/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define RUN_CAVITY(code, ...)                                                                      \
    RUN(code, LOCKSTEP, "run", "cavity", "--force", "--set", "mesh.cells=400", WITH_CELLS,         \
        __VA_ARGS__)

static void a_failed_linear_solve_rolls_back(void **) {
    // Without relaxation, the incomplete factorisation breaks down on these tetrahedra.
    write_file("case.ini", "[mesh]\nshape = tet\ncells = 750\nsize = 1 1 1\nperiodic = none\n"
                           "[flow]\nequations = incompressible\nreynolds = 900\n"
                           "[initial]\nvelocity_x = 0\n[boundaries]\nxmin = wall\nxmax = wall\n"
                           "ymin = wall\nymax = wall\nzmin = wall\nzmax = wall velocity 0 1 0\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "default", WITH_CELLS);
    assert_true(coupled_number("default", "setbacks") > 0);
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "relaxed", WITH_CELLS, "--set",
        "coupled.relaxation=0.8");
    assert_true(largest_gap("default", "relaxed") < 1e-7);

    RUN_CAVITY(3, "--out", "out", "--set", "coupled.options=-ksp_max_it 0");
    expect_message("a linear solve failed in step 9 (DIVERGED_ITS");
    RUN_CAVITY(3, "--out", "out", "--set", "coupled.turbulence=k-epsilon", "--set",
               "coupled.options=-turbulence_ksp_max_it 0");
    expect_message("a linear solve failed");
}

// With these absolute tolerances PETSc reports success and returns a correction of zero.
static void a_small_change_with_a_large_residual_is_not_converged(void **) {
    RUN_CAVITY(3, "--out", "out", "--set", "coupled.options=-ksp_atol 1e10");
    expect_message("the change is 0.0e+00 and the momentum residual");
    RUN_CAVITY(3, "--out", "out", "--set", "coupled.turbulence=spalart-allmaras", "--set",
               "coupled.options=-turbulence_ksp_atol 1e10");
    expect_message("the nuTilda residual");
}

static void vanishing_fields_converge(void **) {
    RUN_CAVITY(0, "--out", "out", "--set", "boundaries.ymax=wall");
    RUN_CAVITY(0, "--out", "out", "--set", "boundaries.ymax=wall", "--set",
               "coupled.turbulence=k-omega-sst");
    // Poiseuille flow with a peak velocity of 1e-12 / (8 * 1e-3), far below flow.speed.
    write_file("case.ini",
               "[mesh]\nshape = quad\ndivisions = 3 21 1\nsize = 1 1 1\nperiodic = x\n[flow]\n"
               "equations = incompressible\nkinematic_viscosity = 1e-3\n[initial]\nvelocity_x = 0\n"
               "[source]\nmomentum_x = 1e-12\n[boundaries]\nymin = wall\nymax = wall\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "slow");
    expect_near("peak velocity", run_number("slow", "state_change"), 1.25e-10, 0.01);
    assert_true(coupled_number("slow", "change") < 1e-9);
}

// Unit squares side by side, with gaps between them. The walls of square N are named wallN and
// lidN.
static void write_squares(const char *path, int square_count) {
    static constexpr int SIDE = 8;
    static constexpr int ROW = SIDE + 1;
    static constexpr int NODES = ROW * ROW;
    FILE *mesh = fopen(path, "we");
    if (!mesh) {
        fail_msg("cannot write %s", path);
        return;
    }
    fprintf(mesh, "NDIME= 2\nNELEM= %d\n", square_count * SIDE * SIDE);
    for (int node = 0; node < square_count * NODES; node++)
        if (node % ROW < SIDE && node % NODES / ROW < SIDE)
            fprintf(mesh, "9 %d %d %d %d\n", node, node + 1, node + ROW + 1, node + ROW);
    fprintf(mesh, "NPOIN= %d\n", square_count * NODES);
    for (int square = 0; square < square_count; square++)
        for (int row = 0; row < ROW; row++)
            for (int column = 0; column < ROW; column++)
                fprintf(mesh, "%g %g\n", 2 * square + (double)column / SIDE, (double)row / SIDE);
    fprintf(mesh, "NMARK= %d\n", 2 * square_count);
    for (int square = 0; square < square_count; square++) {
        int first = square * NODES;
        fprintf(mesh, "MARKER_TAG= wall%d\nMARKER_ELEMS= %d\n", square, 3 * SIDE);
        for (int index = 0; index < SIDE; index++) {
            int left = first + index * ROW;
            fprintf(mesh, "3 %d %d\n3 %d %d\n3 %d %d\n", first + index, first + index + 1, left,
                    left + ROW, left + SIDE, left + SIDE + ROW);
        }
        fprintf(mesh, "MARKER_TAG= lid%d\nMARKER_ELEMS= %d\n", square, SIDE);
        for (int node = first + SIDE * ROW; node < first + SIDE * ROW + SIDE; node++)
            fprintf(mesh, "3 %d %d\n", node, node + 1);
    }
    assert_int_equal(fclose(mesh), 0);
}

static void each_closed_region_has_a_pressure_reference(void **) {
    write_squares("one.su2", 1);
    write_squares("three.su2", 3);
    write_file("case.ini", "[mesh]\nfile = one.su2\n[flow]\nequations = incompressible\n"
                           "reynolds = 50\n[initial]\nvelocity_x = 0\n"
                           "[boundaries]\nwall0 = wall\nlid0 = wall velocity 1 0 0\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "one", WITH_CELLS);
    edit_file("case.ini", "one.su2", "three.su2");
    edit_file("case.ini", "wall0 = wall\n",
              "wall0 = wall\nwall1 = wall\nlid1 = wall velocity 1 0 0\nwall2 = inflow\n"
              "lid2 = outflow\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "three", "--ranks", "2", WITH_CELLS, "--set",
        "flow.direction=0 1 0");
    size_t counts[2];
    TableCell *expected = read_cells("one", &counts[0]);
    TableCell *actual = read_cells("three", &counts[1]);
    for (size_t cell = 0; cell < 2 * counts[0]; cell++) {
        const TableCell *reference = &expected[cell % counts[0]];
        assert_true(fabs(actual[cell].velocity[0] - reference->velocity[0]) < 1e-7);
        assert_true(fabs(actual[cell].pressure - reference->pressure) < 1e-7);
    }
    free(expected);
    free(actual);
    RUN(2, LOCKSTEP, "run", "case.ini", "--set", "boundaries.lid1=inflow", "--set",
        "flow.direction=0 -1 0");
    expect_message("in the disconnected region of cell 64, the fixed velocities");
}

static void a_stalled_run_fails_everywhere(void **) {
    write_file("study.ini", "[a]\ncase = cavity\nmesh.cells = 64\ninvariances = rerun, partition\n"
                            "coupled.options = -ksp_atol 1e10\n");
    RUN(3, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "partition: on another partition, only converged answers");
    expect_in_file("out/junit.xml",
                   "<error type=\"failed\" message=\"failed: not converged: stalled");
    expect_in_file("out/results.csv", ",not converged,");
    RUN(1, LOCKSTEP, "baseline", "accept", "out", "--baseline", "golden", "--reason", "test");
}

static void a_fixed_step_count_is_not_a_failure(void **) {
    RUN_CAVITY(3, "--out", "out", "--set", "time.steps=4");
    expect_message("set coupled.tolerance=none");
    RUN_CAVITY(0, "--out", "out", "--set", "time.steps=400", NO_TOLERANCE);
    assert_int_equal(run_number("out", "steps"), 400);
    expect_not_in_file("stdout", "converged");
    write_file("study.ini", "[a]\ncase = cavity\nmesh.cells = 64\ntime.steps = 4\nrepeats = 2\n"
                            "invariances = rerun\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--out", "timed");
    expect_in_file("stdout", "4 steps, not converged");
    expect_in_file("timed/results.json", "\"converged\": false");
    expect_in_file("timed/problems.csv", ",4,no");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "verified");
    expect_in_file("verified/junit.xml", "not converged");
    edit_file("study.ini", "repeats", "coupled.tolerance = 1e-6\nrepeats");
    RUN(3, LOCKSTEP, "bench", "study.ini", "--out", "missed");
}

// The matrix is kept for three steps, so three consecutive steps cover each age of it.
static void a_restart_is_bitwise_identical(void **) {
    static const struct {
        const char *model, *limit;
    } RESTARTS[] = {{"coupled.turbulence=none", "time.steps=0"},
                    {"coupled.turbulence=none", "time.steps=15"},
                    {"coupled.turbulence=none", "time.steps=16"},
                    {"coupled.turbulence=none", "time.steps=17"},
                    {"coupled.turbulence=k-omega-sst", "time.steps=20"}};
    for (size_t index = 0; index < COUNT_OF(RESTARTS); index++) {
        const char *model = RESTARTS[index].model;
        RUN_CAVITY(0, "--out", "whole", "--set", model);
        RUN_CAVITY(3, "--out", "first", "--set", model, "--set", RESTARTS[index].limit);
        RUN_CAVITY(0, "--out", "second", "--set", model, "--restart", "first/checkpoint.h5");
        RUN(0, "cmp", "whole/checkpoint.h5", "second/checkpoint.h5");
    }
}

static void a_restart_takes_other_ranks_and_settings(void **) {
    RUN_CAVITY(0, "--out", "whole", "--set", "checkpoint.every=20", "--set", "checkpoint.final=no");
    RUN_CAVITY(0, "--out", "ranks", "--ranks", "2", "--restart", "whole/checkpoint.h5");
    assert_true(largest_gap("whole", "ranks") < 1e-8);
    assert_true(count_in_file("ranks/history.csv", "\n") < 30);
    RUN_CAVITY(0, "--out", "direct", "--set", "flow.reynolds=700");
    RUN_CAVITY(0, "--out", "continued", "--set", "flow.reynolds=700", "--set",
               "coupled.acceleration=3", "--restart", "ranks/checkpoint.h5");
    assert_true(largest_gap("direct", "continued") < 1e-8);

    RUN_CAVITY(2, "--restart", "ranks/checkpoint.h5", "--set", "coupled.turbulence=k-epsilon");
    expect_message("the checkpoint has coupled.turbulence = none");
    RUN(2, LOCKSTEP, "run", "tgv", "--set", "mesh.cells=64", "--restart", "ranks/checkpoint.h5");
    expect_message("the checkpoint has flow.equations = incompressible");
}

static void verify_checks_the_restart(void **) {
    write_file("study.ini", "[a]\ncase = cavity\nmesh.cells = 100\nflow.reynolds = 100\n"
                            "invariances = restart\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    RUN(0, "sh", "-c", "grep -q '\"restart\": {' out/launches/*/run.json");
}

static void ctrl_c_leaves_a_checkpoint(void **) {
    write_file("script.sh",
               "env --default-signal=INT setsid \"$1\" run cavity --set mesh.cells=100 --ranks 2 "
               "--set coupled.tolerance=none --set time.steps=1e9 --out out &\n"
               "until [ -s out/history.csv ]; do kill -0 $! || exit 9; sleep 0.02; done\n"
               "kill -INT -$!; wait $!\n");
    RUN(4, "sh", "script.sh", LOCKSTEP);
    expect_message("go on with --restart out/checkpoint.h5");
    RUN(0, LOCKSTEP, "run", "cavity", "--set", "mesh.cells=100", "--set", "time.steps=1e9",
        "--restart", "out/checkpoint.h5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_failed_linear_solve_rolls_back),
        SCRATCH_TEST(a_small_change_with_a_large_residual_is_not_converged),
        SCRATCH_TEST(vanishing_fields_converge),
        SCRATCH_TEST(each_closed_region_has_a_pressure_reference),
        SCRATCH_TEST(a_stalled_run_fails_everywhere),
        SCRATCH_TEST(a_fixed_step_count_is_not_a_failure),
        SCRATCH_TEST(a_restart_is_bitwise_identical),
        SCRATCH_TEST(a_restart_takes_other_ranks_and_settings),
        SCRATCH_TEST(verify_checks_the_restart),
        SCRATCH_TEST(ctrl_c_leaves_a_checkpoint),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
