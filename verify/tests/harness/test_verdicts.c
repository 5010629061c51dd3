// The bitwise check fails when it should, and never passes what it has not compared.
#include "verify/tests/harness/support.h"

#include <unistd.h>

#include "verify/system/files.h"

#define FIRST_LAUNCH "out/launches/1.1.1-flat-cpu-1x1"
#define SECOND_LAUNCH "out/launches/1.2.1-aos-cpu-1x1"

static void verify(int code, const char *study) {
    write_file("study.ini", "[a]\n%s", study);
    RUN(code, LOCKSTEP, "verify", "study.ini", "--out", "out", "--force");
    if (code != 0) {
        expect_not_in_file("stdout", "Verification passed");
        expect_not_in_file("out/report.html", "Verification passed");
    }
}

static void one_flipped_bit_fails_the_check(void **) {
    assert_int_equal(symlink(BUILD_FOLDER "/faulty", "faulty"), 0);
    verify(1, TINY_PROBLEM "builds = this, faulty\n");
    expect_in_file("stdout", "build faulty: differs: first difference: the final state");
    expect_in_file("out/report.html", "Verification FAILED");
}

static void the_first_difference_is_named(void **) {
    verify(0, TINY_PROBLEM "variants = flat-cpu, aos-cpu\n");
    edit_file(SECOND_LAUNCH "/history.csv", "\n2,", "\n2,0");
    RUN(1, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "first difference: history.csv, line 4");
    edit_file(SECOND_LAUNCH "/hashes.csv", "\n1,", "\n1,0");
    RUN(1, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "first difference: the state after step 1");
    edit_file(SECOND_LAUNCH "/run.json", "\"state_hash\": \"", "\"state_hash\": \"0");
    edit_file(SECOND_LAUNCH "/run.json", "\"operator_hash\": \"", "\"operator_hash\": \"0");
    RUN(1, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "first difference: the operators");
}

static void damaged_records_do_not_pass(void **) {
    verify(0, TINY_PROBLEM "variants = flat-cpu, aos-cpu\n");
    edit_file(SECOND_LAUNCH "/run.json", "\"kind\": \"cpu\"", "\"kind\": \"emulated\"");
    RUN(3, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "it ran on the device 'emulated', not on 'cpu'");
    edit_file(SECOND_LAUNCH "/run.json", "\"mesh_hash\"", "\"other\"");
    RUN(3, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "the records lack mesh_hash");
    assert_int_equal(remove(SECOND_LAUNCH "/launch.json"), 0);
    RUN(4, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "the study stopped before this launch ended");
    edit_file("out/study.json", "\"version\": 1", "\"version\": 99");
    RUN(2, LOCKSTEP, "report", "out");
    expect_message("version 99");
}

// Equal, so that only the look at the values themselves can fail them.
static void values_that_are_not_finite_fail(void **) {
    verify(0, TINY_PROBLEM "variants = flat-cpu, aos-cpu\n");
    edit_file(FIRST_LAUNCH "/history.csv", "\n2,", "\n2,-nan,");
    edit_file(SECOND_LAUNCH "/history.csv", "\n2,", "\n2,-nan,");
    RUN(3, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "history.csv has values that are not finite");
    edit_file(SECOND_LAUNCH "/run.json", "\"non_finite_cells\": 0", "\"non_finite_cells\": 7");
    RUN(3, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "7 cells of the final state are not finite");
}

static void a_check_that_compares_nothing_does_not_pass(void **) {
    verify(4, TINY_PROBLEM);
    expect_in_file("stdout", "no other run of this problem");
    verify(3, "case = tgv\nmesh.cells = 64\ntime.steps = 0\nrepeats = 2\n");
    expect_in_file("stdout", "no step was taken");
    // So short a step is lost in rounding.
    verify(3, TINY_PROBLEM "flow.initial = uniform\ntime.cfl = 1e-30\nrepeats = 2\n");
    expect_in_file("stdout", "the flow did not move");
}

// The faulty build has only flat-cpu, so it lacks a GPU solver on every machine.
static void what_cannot_run_is_not_run(void **) {
    assert_int_equal(symlink(BUILD_FOLDER "/faulty", "bare"), 0);
    verify(4, TINY_PROBLEM "builds = bare\nvariants = flat-cpu, flat-gpu\nrepeats = 2\n");
    expect_in_file("stdout", "not run: flat-gpu is not built");
    verify(4, TINY_PROBLEM "builds = bare\nvariants = flat-cpu, flat-gpu\ndevice = gpu\n");
    expect_in_file("stdout", "not run: a real GPU is demanded");
    assert_false(file_exists("out", "launches"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(one_flipped_bit_fails_the_check),
        SCRATCH_TEST(the_first_difference_is_named),
        SCRATCH_TEST(damaged_records_do_not_pass),
        SCRATCH_TEST(values_that_are_not_finite_fail),
        SCRATCH_TEST(a_check_that_compares_nothing_does_not_pass),
        SCRATCH_TEST(what_cannot_run_is_not_run),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
