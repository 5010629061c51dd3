// Accepting a baseline, and comparing with one.
#include "verify/tests/verification/verdict.h"

#include <unistd.h>

#include "verify/system/files.h"

#define AGAINST VERIFY, "--baseline", "gold"
#define ACCEPT LOCKSTEP, "baseline", "accept", "out", "--baseline", "gold"
#define COPY_SOLVER                                                                                \
    "mkdir -p b/libexec/lockstep && cp \"$0/libexec/lockstep/solver-flat-cpu\" b/libexec/lockstep"

static void a_baseline_is_accepted_by_someone_for_a_reason(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM);
    RUN(4, AGAINST);
    expect_result("baseline", "no baseline");
    RUN(4, LOCKSTEP, "baseline", "show", "gold");
    RUN(2, ACCEPT);
    expect_message("--reason");
    assert_false(file_exists(".", "gold"));
    RUN(0, ACCEPT, "--reason", "the <first>", "--by", "night job");
    RUN(2, LOCKSTEP, "verify", "study.ini", "--out", "gold");
    expect_message("holds a baseline");
    RUN(2, LOCKSTEP, "verify", "study.ini", "--out", "gold/version-1", "--force");
    expect_message("holds a baseline");
    RUN(0, AGAINST);
    expect_result("baseline", "passed");
    expect_in_file("out/verification.html", "the &#60;first&#62;");

    write_file("study.ini", "[b]\n" TINY_PROBLEM "flow.mach = 1.25, 1\n");
    RUN(4, AGAINST);
    expect_in_file("stdout", "does not have this problem");
    RUN(0, ACCEPT, "--reason", "one more problem");
    RUN(0, AGAINST);
    RUN(0, LOCKSTEP, "baseline", "show", "gold");
    expect_in_file("stdout", "version 1, accepted by night job on 20");
    expect_in_file("stdout", "UTC: one more problem");

    RUN(0, "mv", "gold", "elsewhere");
    RUN(0, LOCKSTEP, "report", "out");
    expect_result("baseline", "passed");
}

static void it_keeps_what_runs_it_again(void **) {
    RUN(0, "sh", "-c", ("mkdir then && cd then && " COPY_SOLVER), BUILD_FOLDER);
    RUN(0, LOCKSTEP, "mesh", "make", "then/box.msh", "--set", "mesh.divisions=5 5 5");
    write_file("then/case.ini", "[mesh]\nfile = box.msh\n[flow]\ninitial = taylor-green\n"
                                "[scheme]\norder = 3\n[time]\nsteps = 3\n");
    write_file("then/study.ini", "[a]\ncase = case.ini\nbuilds = b\n");
    RUN(4, LOCKSTEP, "verify", "then/study.ini", "--out", "out", "--baseline", "gold");
    RUN(0, ACCEPT, "--reason", "first");
    RUN(0, "sh", "-c", "mv then/*.* . && rm -r then out");
    assert_int_equal(symlink(PLANTED, "b"), 0);
    RUN(1, WITH_FAULT, AGAINST);
    expect_result("baseline", "differs");
    expect_planted_place("stdout");

    RUN(0, "sh", "-c", "rm gold/version-1/inputs/*/solver-*");
    RUN(1, WITH_FAULT, AGAINST, "--force");
    expect_in_file("stdout", "step 2");
    expect_in_file("stdout", "is not there");
    expect_not_in_file("stdout", "stage 5");

    // The study asks for the same, so this is a change of the answer and no new problem.
    edit_file("case.ini", "[time]", "[time]\ncfl = 0.1");
    RUN(1, AGAINST, "--force");
    expect_in_file("stdout", "time.cfl");
}

static void a_run_that_disagrees_with_itself_is_refused(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM "repeats = 2\n");
    RUN(0, VERIFY);
    edit_file("out/launches/1.1.2-flat-cpu-1x1/history.csv", "\n2,", "\n2,0");
    RUN(1, ACCEPT, "--reason", "haste");
    expect_message("does not pass by itself");
    assert_false(file_exists(".", "gold"));
    RUN(0, ACCEPT, "--reason", "haste", "--force");
    RUN(0, LOCKSTEP, "baseline", "show", "gold");
    expect_in_file("stdout", "with --force");
}

static void a_kill_or_damage_never_passes_for_a_baseline(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM);
    RUN(4, AGAINST);
    RUN(0, ACCEPT, "--reason", "first");
    // The limit on a file's size kills it while it copies the solver.
    const char *script =
        "ulimit -c 0; ulimit -f 200; ! \"$0\" baseline accept out --baseline gold --reason lost";
    RUN(0, "sh", "-c", script, LOCKSTEP);
    assert_false(file_exists("gold", "version-2"));
    RUN(0, AGAINST);
    expect_in_file("stdout", "version 1, ");
    RUN(0, ACCEPT, "--reason", "second");
    assert_false(file_exists("gold", "version-partial"));

    assert_int_equal(remove("gold/version-2/launches/1/history.csv"), 0);
    RUN(3, AGAINST);
    expect_result("baseline", "failed");
    edit_file("gold/version-2/baseline.json", "\"version\": 1", "\"version\": 99");
    RUN(2, AGAINST);
    expect_message("version 99");
    RUN(2, VERIFY, "--baseline", "out");
    expect_message("not a baseline");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_baseline_is_accepted_by_someone_for_a_reason),
        SCRATCH_TEST(it_keeps_what_runs_it_again),
        SCRATCH_TEST(a_run_that_disagrees_with_itself_is_refused),
        SCRATCH_TEST(a_kill_or_damage_never_passes_for_a_baseline),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
