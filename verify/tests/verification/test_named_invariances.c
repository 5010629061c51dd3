// Each invariance is varied for real, blamed alone, and never passed without having run.
#include "verify/tests/verification/verdict.h"

#include <unistd.h>

#define BARE "bare/bin/lockstep", "verify", "study.ini", "--out", "out"
#define RESTART "out/launches/1.3.1-flat-cpu-1x1"

static void shell(const char *script) {
    RUN(0, "sh", "-c", script, BUILD_FOLDER);
}

// A copy of Lockstep with one solver, so that it lacks a GPU and a second build on every machine.
static void install_bare_copy(void) {
    shell("mkdir -p bare/libexec/lockstep && cp -R \"$0/bin\" \"$0/share\" bare && "
          "cp \"$0/libexec/lockstep/solver-flat-cpu\" bare/libexec/lockstep");
}

static void every_invariance_is_varied(void **) {
    write_file(
        "study.ini",
        "[a <&\"\x01>]\n" TINY_PROBLEM "output.history_every = 2\n"
        "invariances = rerun, layout emulated, ranks, threads, partition, restart, instruments\n");
    RUN(0, VERIFY);
    static const char *const PASSED[] = {"rerun",     "layout",  "ranks",      "threads",
                                         "partition", "restart", "instruments"};
    for (size_t at = 0; at < sizeof PASSED / sizeof *PASSED; at++)
        expect_result(PASSED[at], "passed");
    expect_result("emulated", HAS_EMULATED_DEVICE ? "passed" : "not run");
    expect_result("gpu", "not run");
    expect_result("baseline", "no baseline");
    shell("grep -q '\"ranks\": 2' out/launches/*1x1/first-leg/run.json && ls "
          "out/launches/*/timeline.json");
    expect_in_file("out/junit.xml", "<skipped message=\"not run: no run was on a real GPU\">");
    expect_in_file("out/junit.xml", "failures=\"0\" errors=\"0\"");
    expect_in_file("out/junit.xml", "a &#60;&#38;&#34;?&#62;");
    expect_not_in_file("out/verification.html", "<&\"");
    RUN(0, VERIFY);
    expect_in_file("stdout", "and 0 are left");
}

static void what_is_missing_counts_only_if_it_is_demanded(void **) {
    install_bare_copy();
    write_file("study.ini", "[a]\n" TINY_PROBLEM
                            "invariances = rerun, gpu, emulated, compiler\nrequire = none\n");
    RUN(0, BARE);
    expect_result("gpu", "not run");
    expect_result("emulated", "not run");
    expect_in_file("stdout", "there is no second build");
    write_file("gpus.ini", "[machine]\nbase = local\n[node]\ngpus = 1\n");
    RUN(4, "bare/bin/lockstep", "verify", "study.ini", "--machine", "gpus.ini");
    edit_file("study.ini", "none", "gpu");
    RUN(4, BARE);
    edit_file("study.ini", "require = gpu", "require = baseline");
    RUN(4, BARE);
    edit_file("study.ini", "require = baseline", "require = compiler");
    RUN(4, BARE);
    RUN(4, BARE, "--dry-run");
    // It is found beside the first, and its bits are compared, but it is no other compiler.
    shell("mkdir bare/gcc && cp -R bare/libexec bare/gcc");
    RUN(4, BARE);
    expect_in_file("stdout", "it has the same compiler and flags");
    edit_file("out/launches/1.2.1-flat-cpu-1x1/run.json", "\"compiler\": \"",
              "\"compiler\": \"Other ");
    RUN(0, BARE);
    expect_result("compiler", "passed");
    edit_file("study.ini", "require = compiler", "require = compilers");
    RUN(2, BARE);
    expect_message("study.ini:7");
}

static void a_mismatch_is_blamed_on_its_invariance_and_searched(void **) {
    assert_int_equal(symlink(PLANTED, "other"), 0);
    write_file("study.ini", "[a]\n" TINY_PROBLEM
                            "invariances = rerun, compiler\nsecond_build = other\ntolerance = 0\n");
    RUN(1, WITH_FAULT, VERIFY);
    expect_result("compiler", "differs");
    expect_result("rerun", "passed");
    expect_planted_place("stdout");
    expect_planted_place("out/verification.html");
    expect_planted_place("out/junit.xml");
    assert_int_equal(count_in_file("out/junit.xml", "<failure "), 1);
    RUN(1, WITH_FAULT, VERIFY);
    expect_not_in_file("stdout", "Searching");
    edit_file("study.ini", "tolerance = 0", "tolerance = 1e-12");
    RUN(0, WITH_FAULT, VERIFY);
    expect_in_file("stdout", "1 of them only within the tolerance");
    edit_file("study.ini", "1e-12", "1e-20");
    RUN(1, WITH_FAULT, VERIFY);
}

// Only the first leg has halos to skip.
static void a_restart_is_checked_in_both_legs(void **) {
    assert_int_equal(symlink(PLANTED, "other"), 0);
    write_file("study.ini",
               "[a]\n" TINY_PROBLEM "builds = other\ninvariances = threads, restart\n");
    RUN(1, "env", "LOCKSTEP_FAULT=halo kernel=halo_averages step=1 stage=3", VERIFY);
    expect_result("restart", "differs");
    expect_result("threads", "passed");
    expect_in_file("stdout", "step 1, stage 3");
    RUN(0, VERIFY, "--force");
    edit_file(RESTART "/history.csv", "\n3,", "\n3,0");
    RUN(1, LOCKSTEP, "report", "out");
    edit_file("study.ini", "time.steps = 3", "time.steps = 1");
    RUN(4, VERIFY, "--force");
    expect_in_file("stdout", "a restart needs at least two steps");
}

static void a_gpu_variant_on_the_host_fails(void **) {
    install_bare_copy();
    write_file("study.ini", "[a]\n" TINY_PROBLEM "invariances = emulated\n");
    shell("cd bare/libexec/lockstep && cp solver-flat-cpu solver-flat-gpu-emulated");
    RUN(3, BARE);
    expect_in_file("stdout", "it ran on the device 'cpu', not on 'emulated'");
    if (!HAS_EMULATED_DEVICE)
        return;
    RUN(3, "env", "OMP_TARGET_OFFLOAD=disabled", VERIFY, "--force");
    expect_result("emulated", "failed");
    expect_in_file("out/junit.xml",
                   "<error type=\"failed\" message=\"failed: the GPU variant fell back");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_invariance_is_varied),
        SCRATCH_TEST(what_is_missing_counts_only_if_it_is_demanded),
        SCRATCH_TEST(a_mismatch_is_blamed_on_its_invariance_and_searched),
        SCRATCH_TEST(a_restart_is_checked_in_both_legs),
        SCRATCH_TEST(a_gpu_variant_on_the_host_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
