// When a compressible run counts as converged, moved or physical, and how that is reported.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define RUN_CASE(code, ...) RUN(code, LOCKSTEP, "run", "case.ini", "--force", __VA_ARGS__)

// Couette flow from rest. Sound waves make the mass residual dip long before the flow is steady.
static void write_couette_case(void) {
    write_file("case.ini",
               "[mesh]\nshape = quad\ndivisions = 3 8 1\nsize = 0.375 1 1\nperiodic = x\n"
               "[scheme]\norder = 3\n[flow]\nmach = 0.15\nreynolds = 50\nviscosity = constant\n"
               "[initial]\nvelocity_x = 0\n"
               "[boundaries]\nymin = wall temperature 1\nymax = wall temperature 1 velocity 1 0 0\n"
               "[time]\nsteps = 20000\nresidual = 1e-3\nstepping = local\n"
               "[output]\nhistory_every = 50\n");
}

static double read_relative_residual(const char *directory, const char *equation) {
    json_t *run = record_read(directory, &RUN_RECORD, &(Error){});
    const json_t *residual = json_object_get(json_object_get(run, "residuals"), equation);
    assert_non_null(residual);
    double relative = record_number(residual, "latest") / record_number(residual, "largest");
    json_decref(run);
    return relative;
}

static void expect_same_checkpoint(const char *expected, const char *actual) {
    assert_int_equal(run_number(expected, "steps"), run_number(actual, "steps"));
    char *paths[] = {format_text("%s/checkpoint.h5", expected),
                     format_text("%s/checkpoint.h5", actual)};
    RUN(0, "cmp", paths[0], paths[1]);
    free(paths[0]);
    free(paths[1]);
}

static void all_equations_must_converge(void **) {
    static const char *const EQUATIONS[] = {"mass", "momentum", "energy"};
    write_couette_case();
    RUN_CASE(0, "--out", "flow", "--set", "output.cell_table=yes");
    expect_in_file("flow/run.json", "\"converged\": true");
    for (size_t index = 0; index < COUNT_OF(EQUATIONS); index++)
        assert_true(read_relative_residual("flow", EQUATIONS[index]) <= 1e-3);
    // The steady state is velocity_x = y.
    RUN(0, "awk", "-F,", "NR > 1 && ($7 - $3) ^ 2 > 0.01 ^ 2 { exit 1 }", "flow/cells.csv");

    // This scalar diffuses more slowly than momentum.
    RUN_CASE(0, "--out", "scalar", "--set", "initial.scalar_1=cos(pi * y)", "--set",
             "flow.schmidt=1.5");
    assert_true(read_relative_residual("scalar", "scalar_1") <= 1e-3);
    assert_true(run_number("scalar", "steps") > 1.5 * run_number("flow", "steps"));
}

static void the_stop_step_is_reproducible(void **) {
    write_couette_case();
    edit_file("case.ini", "1e-3", "2e-2");
    RUN_CASE(0, "--out", "reference");
    RUN_CASE(0, "--out", "other", "--ranks", "2", "--variant", "aos-cpu");
    expect_same_checkpoint("reference", "other");
    RUN_CASE(0, "--out", "other", "--set", "output.history_every=7");
    assert_int_equal(run_number("reference", "steps"), run_number("other", "steps"));

    // All residuals are within the tolerance by then, but not yet for long enough.
    char *limit = format_text("time.steps=%.0f", run_number("reference", "steps") - 3);
    RUN_CASE(3, "--out", "first", "--set", limit);
    free(limit);
    expect_message("consecutive steps are required");
    RUN_CASE(0, "--out", "other", "--restart", "first/checkpoint.h5");
    expect_same_checkpoint("reference", "other");

    // The steps within the looser tolerance do not count for a tighter one.
    RUN_CASE(0, "--out", "other", "--restart", "reference/checkpoint.h5", "--set",
             "time.residual=1e-2");
    assert_true(read_relative_residual("other", "momentum") <= 1e-2);
}

static void a_residual_at_rounding_level_is_converged(void **) {
    write_file("case.ini", "[mesh]\nshape = triangle\ncells = 100\njitter = 0.2\n"
                           "[flow]\ninitial = uniform\nscalars = 2\n[initial]\nscalar_2 = 0.3\n"
                           "[time]\nsteps = 100\nresidual = 1e-8\n");
    RUN_CASE(0, "--out", "out");
    expect_in_file("stdout", "scalar_2 at rounding level");
    assert_true(run_number("out", "largest_residual") > 0);
    assert_int_equal(run_number("out", "steps"), 10);
}

static void a_missed_tolerance_fails_and_keeps_the_state(void **) {
    write_couette_case();
    RUN_CASE(3, "--out", "out", "--set", "time.steps=20");
    expect_message("not converged at step 20: the ");
    expect_in_file("stdout", "NOT converged");
    expect_in_file("out/run.json", "\"status\": \"not converged\"");
    expect_in_file("out/run.json", "state_hash");
    assert_true(file_exists("out", "checkpoint.h5"));
    assert_true(file_exists("out/fields", "volume-00000020.vtu"));
    RUN_CASE(3, "--out", "other", "--set", "checkpoint.wall_limit=1e-9");
    expect_message("raise checkpoint.wall_limit");
    RUN_CASE(0, "--out", "other", "--set", "time.steps=20", "--set", "time.residual=0");
    expect_not_in_file("other/run.json", "converged");
}

static void unconverged_runs_can_be_searched_for_a_mismatch(void **) {
    write_couette_case();
    RUN_CASE(3, "--out", "a", "--set", "time.steps=4");
    RUN_CASE(3, "--out", "b", "--set", "time.steps=4", "--set", "flow.reynolds=50.001");
    RUN(1, LOCKSTEP, "diff", "a", "b", "--out", "found");
    expect_not_in_file("stdout", "failed");
    expect_not_in_file("stdout", "did not complete");
}

static void every_export_names_a_missed_tolerance(void **) {
    static const char *const FILES[] = {
        "stdout",           "out/report.html", "out/verification.html", "out/results.csv",
        "out/results.json", "out/verify.json", "out/junit.xml"};
    write_couette_case();
    write_file("study.ini", "[short]\ncase = case.ini\ntime.steps = 20\ninvariances = rerun\n"
                            "instruments.ceilings = no\n");
    RUN(3, LOCKSTEP, "verify", "study.ini", "--out", "out");
    for (size_t index = 0; index < COUNT_OF(FILES); index++)
        expect_in_file(FILES[index], "not converged");
    RUN(0, "sh", "-c", "ls out/launches/1.1.1-*/checkpoint.h5");
    RUN(1, LOCKSTEP, "baseline", "accept", "out", "--baseline", "golden", "--reason", "test");
    expect_message("not converged");
    RUN(3, LOCKSTEP, "bench", "study.ini", "--out", "timed");
    expect_in_file("stdout", "1 did not converge");

    edit_file("study.ini", "time.steps", "time.residual = 0\ntime.steps");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--out", "fixed");
    RUN(1, "sh", "-c", "find fixed -name checkpoint.h5 | grep .");
}

static void a_restart_check_may_stop_its_first_run_early(void **) {
    write_couette_case();
    write_file("study.ini", "[a]\ncase = case.ini\ntime.residual = 0.5\ninvariances = restart\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
}

static void rounding_error_is_not_motion(void **) {
    write_file("study.ini", "[a]\ncase = tgv\nmesh.shape = triangle\nmesh.cells = 100\n"
                            "mesh.jitter = 0.2\nflow.initial = uniform\ntime.steps = 4\n"
                            "invariances = rerun\n");
    RUN(3, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "the initial one, up to rounding error");
    RUN(1, LOCKSTEP, "baseline", "accept", "out", "--baseline", "golden", "--reason", "test");
    edit_file("study.ini", "invariances", "initial.scalar_1 = 1e-30 * sin(x)\ninvariances");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "scalar");
}

static void write_tube_case(const char *boundaries, const char *more) {
    write_file("case.ini",
               "[mesh]\nshape = quad\ndivisions = 6 3 1\nsize = 1 0.5 1\nperiodic = y\n"
               "[flow]\nequations = euler\nmach = 3\n[scheme]\norder = 1\n[time]\nsteps = 2500\n"
               "[output]\nhistory_every = 0\n[boundaries]\n%s%s",
               boundaries, more);
}

// This inflow imposes its flux whatever the pressure inside, which no gas supply can do.
static void unbounded_growth_fails(void **) {
    write_tube_case("xmin = supersonic-inflow\nxmax = slip-wall\n", "[initial]\nvelocity_x = 1\n");
    RUN_CASE(3, "--out", "out");
    expect_message("left all physical bounds by step 2500");
    assert_false(file_exists("out", "checkpoint.h5"));

    // A restart does not raise the bounds.
    RUN_CASE(0, "--out", "first", "--set", "time.steps=1000");
    RUN_CASE(3, "--out", "out", "--restart", "first/checkpoint.h5");
}

static void physical_growth_passes(void **) {
    write_tube_case("xmin = inflow\nxmax = slip-wall\n",
                    "[initial]\ndensity = 1e-9\npressure = 1e-9\n");
    RUN_CASE(0, "--out", "out", "--set", "flow.mach=100");
    assert_true(run_number("out", "state_change") > 0.999);
    write_tube_case("xmin = slip-wall\nxmax = slip-wall\n",
                    "[initial]\nvelocity_x = 0\n[source]\nmass = 1e3\nenergy = 1e3\n");
    RUN_CASE(0, "--out", "out");
    assert_true(run_number("out", "state_change") > 0.999);
    write_tube_case("xmin = wall temperature 3000\nxmax = wall temperature 3000\n",
                    "[initial]\nvelocity_x = 0\n");
    RUN_CASE(0, "--out", "out", "--set", "flow.equations=navier-stokes", "--set",
             "flow.reynolds=0.1", "--set", "flow.viscosity=constant", "--set", "scheme.order=2");
    assert_true(run_number("out", "state_change") > 0.999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(all_equations_must_converge),
        SCRATCH_TEST(the_stop_step_is_reproducible),
        SCRATCH_TEST(a_residual_at_rounding_level_is_converged),
        SCRATCH_TEST(a_missed_tolerance_fails_and_keeps_the_state),
        SCRATCH_TEST(unconverged_runs_can_be_searched_for_a_mismatch),
        SCRATCH_TEST(every_export_names_a_missed_tolerance),
        SCRATCH_TEST(a_restart_check_may_stop_its_first_run_early),
        SCRATCH_TEST(rounding_error_is_not_motion),
        SCRATCH_TEST(unbounded_growth_fails),
        SCRATCH_TEST(physical_growth_passes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
