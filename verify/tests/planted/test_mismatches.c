// What the search says where it cannot name a kernel, and what the hashes do not depend on.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/trace/dump.h"
#include "solver/trace/names.h"
#include "verify/system/files.h"
#include "verify/tests/planted/support.h"

#define LAST_UPDATE "ulp kernel=update step=2 stage=5 cell=60"

static void distances_in_ulp(void **) {
    assert_int_equal(ulp_distance(1, 1 + DBL_EPSILON), 1);
    assert_int_equal(ulp_distance(-1 - DBL_EPSILON, -1 + DBL_EPSILON), 3);
    assert_int_equal(ulp_distance(-DBL_TRUE_MIN, DBL_TRUE_MIN), 2);
    assert_int_equal(ulp_distance(0.0, -0.0), 0);
    assert_int_equal(ulp_distance(2, 1), (uint64_t)1 << 52);
}

static void expect_same_file(const char *name) {
    char *first = file_read("a", name);
    char *second = file_read("b", name);
    assert_true(first && second);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

// Otherwise the search would blame a kernel whose difference does not matter.
static void hashes_depend_on_neither_ranks_nor_layout_nor_device(void **) {
    static const struct {
        const char *settings, *expected;
    } SCHEMES[] = {
        {"scheme.variables=characteristic scheme.gradients=green-gauss flow.scalars=6",
         ",halo_gradients,"},
        {"scheme.reconstruction=mood flow.initial=sod mesh.periodic=xy boundaries.zmin=wall "
         "boundaries.zmax=slip-wall",
         ",cascade_demotion,"},
    };
    write_file("case.ini", VORTEX "[trace]\nstep = 2\n");
    for (size_t at = 0; at < COUNT_OF(SCHEMES); at++) {
        SOLVE("a", .settings = SCHEMES[at].settings);
        expect_in_file("a/" KERNEL_HASHES_FILE, SCHEMES[at].expected);
        for (int on_device = 0; on_device <= HAS_EMULATED_DEVICE; on_device++) {
            SOLVE("b", .solver = on_device ? "flat-gpu-emulated" : "aos-cpu",
                  .ranks = 2 - on_device, .settings = SCHEMES[at].settings);
            expect_same_file(KERNEL_HASHES_FILE);
            expect_same_file(STEP_HASHES_FILE);
        }
    }
}

static void tracing_changes_no_bit_and_skips_no_step(void **) {
    write_file("case.ini", TUBE);
    SOLVE("a", .settings = "time.steps=130 trace.hashes=no");
    SOLVE("b", .settings = "time.steps=130 trace.step=2 trace.dump=4 trace.states_every=64");
    assert_false(file_exists("a", STEP_HASHES_FILE));
    assert_int_equal(count_in_file("b/" STEP_HASHES_FILE, "\n"), 2 + 131);
    assert_true(file_exists("b/" DUMPS_FOLDER, "state-00000128.dump"));
    json_decref(diff(0, "identical", nullptr));

    SOLVE("c", .settings = "trace.against=a", .fails = true);
    expect_in_file("c/solver.log", "trace.against needs a run that had trace.states_every");
    SOLVE("c", .settings = "trace.against=b flow.scalars=1", .fails = true);
    expect_in_file("c/solver.log", "differ in the kernel, the variables or the number of cells");
    RUN(0, "truncate", "--size=-8", "b/" LAST_STATE_DUMP);
    SOLVE("c", .settings = "trace.against=b", .fails = true);
    expect_in_file("c/solver.log", "the dump is damaged");
}

static void the_state_stays_on_the_device(void **) {
    if (!HAS_EMULATED_DEVICE)
        skip();
    write_file("case.ini", VORTEX "[output]\nhistory_every = 0\n");
    SOLVE("a", .solver = "flat-gpu-emulated");
    assert_int_equal(count_in_file("a/" STEP_HASHES_FILE, "\n"), 2 + 4);
    json_t *run = record_read("a", &RUN_RECORD, &(Error){});
    json_t *bytes = json_object_get(json_object_get(run, "offload"), "bytes_from_device_per_step");
    assert_true(json_is_number(bytes) && json_number_value(bytes) < record_number(run, "cells"));
    json_decref(run);
}

// Nothing else in a step looks at a scalar's value.
static void a_scalar_that_overflows_is_counted(void **) {
    write_file("case.ini", TUBE "[flow]\nscalars = 1\n[initial]\nscalar_1 = x < 1 ? 1e307 : 0\n");
    SOLVE("a", .fails = true);
    expect_in_file("a/run.json", "the mass of scalar_1 is not finite");
    json_t *run = record_read("a", &RUN_RECORD, &(Error){});
    assert_true(record_number(run, "non_finite_cells") > 0);
    assert_int_equal(count_in_file("a/" STEP_HASHES_FILE, ",0\n"), 1);
    json_decref(run);
}

static void a_set_up_that_already_differs(void **) {
    static const char *const CHANGES[][3] = {{"mesh.jitter=0.1", "mesh", "mesh.jitter"},
                                             {"scheme.order=4", "operators", "scheme.order"},
                                             {"time.steps=2", "length", "time.steps"}};
    write_file("case.ini", TUBE);
    SOLVE("a", .ranks = 1);
    for (size_t at = 0; at < COUNT_OF(CHANGES); at++) {
        SOLVE("b", .settings = CHANGES[at][0]);
        json_t *finding = diff(1, CHANGES[at][1], nullptr);
        assert_true(names_difference(finding, CHANGES[at][2]));
        assert_false(file_exists("found", "reruns"));
        json_decref(finding);
    }
    plant("ulp kernel=state step=0 cell=33 entry=3");
    SOLVE("b", .build = "planted");
    json_decref(diff(1, "initial_state", nullptr));
    expect_in_file("stdout", "initial states already differ: step 0, cell 33, energy, by 1 ULP");
}

static void a_mismatch_that_does_not_repeat(void **) {
    write_file("case.ini", TUBE);
    plant(LAST_UPDATE " once=struck");
    SOLVE("a", .ranks = 1);
    SOLVE("b", .build = "planted");
    json_t *finding = diff(1, "not_repeated", nullptr);
    expect_number(finding, "step", 2);
    expect_in_file("stdout", "Run again, B gave other bits than before, from step 2");
    expect_in_file("stdout", "The two reruns agree");
    expect_not_in_file("stdout", "differed from its first run");
    json_decref(finding);
    plant(nullptr);
    json_decref(diff(1, "not_repeated", nullptr));
    expect_in_file("stdout", "differed from its first run in environment.LOCKSTEP_FAULT.");
    json_decref(diff(4, "not_checked", "--tolerance=1"));
}

static void a_side_that_cannot_be_rerun(void **state) {
    write_file("case.ini", TUBE);
    plant(LAST_UPDATE);
    const char *copy = "libexec/lockstep/solver-flat-cpu";
    RUN(0, "install", "-D", PLANTED_SOLVER, copy);
    SOLVE("a", .ranks = 1);
    SOLVE("b", .build = strrchr(*state, '/') + 1);
    json_decref(diff(1, "step_only", "--dry-run"));
    assert_false(file_exists("found", "reruns"));

    RUN(0, "install", BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu", copy);
    json_decref(diff(1, "step_only", nullptr));
    expect_in_file("stdout", "B cannot be rerun: its executable has changed");

    assert_int_equal(remove(copy), 0);
    json_t *finding = diff(1, "step_only", nullptr);
    expect_number(finding, "step", 2);
    expect_in_file("stdout", "solver-flat-cpu is not there");
    json_decref(finding);
    json_decref(diff(4, "not_checked", "--tolerance=1"));

    edit_file("b/run.json", "solver-flat-cpu", "another-program");
    json_decref(diff(1, "step_only", nullptr));
    expect_in_file("stdout", "its record names no solver");
}

static void a_restart_and_a_run_without_step_hashes(void **) {
    write_file("case.ini", TUBE);
    RUN(0, LOCKSTEP, "run", "case.ini", "--set", "time.steps=1", "--set", "checkpoint.final=yes",
        "--set", "output.fields=none", "--out", "first");
    SOLVE("a", .settings = "trace.hashes=no");
    SOLVE("b", .restart = "first/checkpoint.h5");
    json_decref(diff(0, "identical", nullptr));
    plant(LAST_UPDATE);
    SOLVE("b", .build = "planted", .restart = "first/checkpoint.h5");
    json_t *finding = diff(1, "located", nullptr);
    expect_moment(finding, 2, 5, "update");
    expect_number(finding, "cell", 60);
    json_decref(finding);
}

static void a_run_that_blows_up(void **) {
    write_file("case.ini", TUBE);
    SOLVE("a", .ranks = 1);
    SOLVE("b", .settings = "time.cfl=30", .fails = true);
    json_decref(diff(1, "beyond_tolerance", "--tolerance=1"));
    json_t *finding = diff(1, "located", nullptr);
    expect_in_file("stdout", "B did not complete: the solution blew up");
    assert_true(names_difference(finding, "time.cfl"));
    json_decref(finding);

    SOLVE("a", .settings = "time.cfl=0.5");
    finding = diff(1, "located", nullptr);
    expect_moment(finding, 1, 1, "update");
    json_decref(finding);
}

static void a_history_that_alone_differs(void **) {
    write_file("case.ini", TUBE);
    SOLVE("a", .ranks = 1);
    RUN(0, "cp", "-r", "a", "b");
    edit_file("b/" HISTORY_FILE, "\n0,0.0", "\n0,1.0");
    json_decref(diff(1, "history", "--dry-run"));
    expect_in_file("stdout", "The states agree, but history.csv differs: step 0, time");
    json_decref(diff(1, "not_repeated", nullptr));
    assert_int_equal(remove("b/" HISTORY_FILE), 0);
    json_decref(diff(4, "not_checked", nullptr));
}

static void a_tolerance(void **) {
    write_file("case.ini", TUBE);
    plant(LAST_UPDATE);
    SOLVE("a", .ranks = 1);
    SOLVE("b", .build = "planted");
    json_t *finding = diff(1, "located", nullptr);
    double ulp = found_value(finding, SIDE_B) - found_value(finding, SIDE_A);
    json_decref(finding);
    finding = diff(0, "within_tolerance", "--tolerance=1e-13");
    const json_t *growth = json_object_get(finding, "growth");
    assert_int_equal(json_array_size(growth), 4);
    expect_number(json_array_get(growth, 1), "largest", 0);
    const json_t *struck = json_array_get(growth, 2);
    assert_true(fabs(record_number(struck, "largest") / ulp - 1) < 0.05); // densities reach about 1
    expect_number(struck, "cell", 60);
    expect_in_file("found/mismatch.html", "Growth of the difference");
    expect_in_file("found/mismatch.html", "<svg");
    assert_true(file_exists("found", "difference.vtu"));
    json_decref(finding);
    json_decref(diff(1, "beyond_tolerance", "--tolerance=1e-18"));
    expect_in_file("stdout", "Beyond the tolerance of 1e-18 by step 2");
}

static void bad_input(void **) {
    write_file("case.ini", TUBE);
    SOLVE("a", .ranks = 1);
    RUN(2, LOCKSTEP, "diff", "a", "nowhere");
    expect_message("nowhere/run.json");
    RUN(2, LOCKSTEP, "diff", "a", "a", "--tolerance", "-1");
    expect_message("--tolerance");
    RUN(0, "cp", "-r", "a", "<b>&");
    RUN(0, LOCKSTEP, "diff", "a", "<b>&", "--out", "found");
    expect_in_file("found/mismatch.html", "&#60;b&#62;&#38;");
    RUN(2, LOCKSTEP, "diff", "a", "a", "--out", "found");
    expect_message("holds results already");
    RUN(0, "mkdir", "-p", "mine/reruns/kept");
    RUN(0, LOCKSTEP, "diff", "a/run.json", "a", "--out", "mine");
    assert_true(file_exists("mine/reruns", "kept"));
    RUN(0, "mv", "a", "found/reruns");
    RUN(2, LOCKSTEP, "diff", "<b>&", "found/reruns", "--out", "found", "--force");
    assert_true(file_exists("found/reruns", RUN_RECORD.file));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_in_ulp),
        SCRATCH_TEST(hashes_depend_on_neither_ranks_nor_layout_nor_device),
        SCRATCH_TEST(tracing_changes_no_bit_and_skips_no_step),
        SCRATCH_TEST(the_state_stays_on_the_device),
        SCRATCH_TEST(a_scalar_that_overflows_is_counted),
        SCRATCH_TEST(a_set_up_that_already_differs),
        SCRATCH_TEST(a_mismatch_that_does_not_repeat),
        SCRATCH_TEST(a_side_that_cannot_be_rerun),
        SCRATCH_TEST(a_restart_and_a_run_without_step_hashes),
        SCRATCH_TEST(a_run_that_blows_up),
        SCRATCH_TEST(a_history_that_alone_differs),
        SCRATCH_TEST(a_tolerance),
        SCRATCH_TEST(bad_input),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
