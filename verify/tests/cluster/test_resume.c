// The same command resumes a study, and never loses or repeats what has completed.
#include "verify/tests/cluster/gate.h"

#include "verify/system/files.h"

static void a_killed_study_is_found_again_without_out(void **) {
    write_gated_study("");
    shell(137, START("bench study.ini") MARK_FIRST_LAUNCH("runs/*") "kill -9 $!; wait $!");
    shell(4, START("bench study.ini") "kill -INT $!; wait $!");
    expect_in_file("stdout", "1 launches are complete, and 3 are left");
    expect_in_file("stdout", "The same command resumes");
    shell(0, "rm hold; \"$0\" bench study.ini && " FIRST_LAUNCH_IS_KEPT(
                 "runs/*") " && [ $(ls runs | wc -l) = 1 ]");
    // Once it has finished, the same command means a new measurement.
    shell(0, "\"$0\" bench study.ini && [ $(ls runs | wc -l) = 2 ]");
}

static void a_study_may_grow_but_not_lose_results(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM "variants = flat-cpu\nrepeats = 2\n");
    shell(0, "\"$0\" verify study.ini --out out; " MARK_FIRST_LAUNCH("out"));
    edit_file("study.ini", "flat-cpu", "aos-cpu, flat-cpu");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "2 launches are complete, and 2 are left");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_in_file("stdout", "4 launches are complete, and 0 are left");
    edit_file("study.ini", "time.steps = 3", "time.steps = 4");
    RUN(2, LOCKSTEP, "verify", "study.ini", "--out", "out");
    expect_message("results already that this study does not ask for");
    assert_true(file_exists("out/launches/1.1.1-flat-cpu-1x1", "kept"));
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out", "--force");
    assert_false(file_exists("out/launches/1.1.1-flat-cpu-1x1", "run.json"));
    assert_true(file_exists("out/launches/1.1.1-flat-cpu-1x1", "kept"));
}

static void results_of_two_builds_are_never_mixed(void **) {
    const char *script =
        "mkdir -p b/libexec/lockstep && cp \"$0/libexec/lockstep/solver-flat-cpu\" "
        "b/libexec/lockstep";
    RUN(0, "sh", "-c", script, BUILD_FOLDER);
    write_gated_study("builds = b\n");
    shell(4, START("bench study.ini --out out") "echo >>b/libexec/lockstep/solver-flat-cpu; rm "
                                                "hold; wait $!");
    expect_in_file("stdout", "has changed since the study began");
    RUN(2, LOCKSTEP, "bench", "study.ini", "--out", "out");
    expect_message("from another build of flat-cpu");
}

static void a_launch_that_hangs_is_stopped_and_the_rest_go_on(void **) {
    write_gated_study("time_limit = 2 s\n");
    edit_file("study.ini", "repeats = 2", "repeats = 1");
    RUN(3, LOCKSTEP, "bench", "study.ini", "--out", "out");
    expect_in_file("out/report.html", "it was stopped at its time_limit of 2.0 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_killed_study_is_found_again_without_out),
        SCRATCH_TEST(a_study_may_grow_but_not_lose_results),
        SCRATCH_TEST(results_of_two_builds_are_never_mixed),
        SCRATCH_TEST(a_launch_that_hangs_is_stopped_and_the_rest_go_on),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
