// The command line: help, output folders, shipped profiles and stopping.
#include "verify/tests/harness/support.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

#define TINY_RUN "run", "tgv", "--set", "mesh.cells=64", "--set", "time.steps=3"

static void every_command_has_help_with_examples(void **) {
    static const char *const COMMANDS[] = {"run",     "bench",   "verify",  "baseline",
                                           "diff",    "compare", "history", "report",
                                           "predict", "mesh",    "place",   "doctor"};
    for (size_t at = 0; at < COUNT_OF(COMMANDS); at++) {
        RUN(0, LOCKSTEP, COMMANDS[at], "--help");
        expect_in_file("stdout", "Example");
    }
    RUN(2, LOCKSTEP, "bnech");
    expect_message("the nearest is 'bench'");
    RUN(2, LOCKSTEP, "run", "tgv", "--rnaks", "2");
    expect_message("the nearest is --ranks");
    RUN(2, LOCKSTEP, "run", "tgv", "--ranks", "two");
    expect_message("--ranks: its value must be");
    RUN(2, LOCKSTEP, "run");
    expect_message("expected `lockstep run CASE`");
}

static void results_are_replaced_only_on_request(void **) {
    RUN(0, LOCKSTEP, TINY_RUN, "--out", "a/b");
    expect_in_file("stdout", "state hash");
    write_file("a/b/notes.txt", "mine\n");
    RUN(2, LOCKSTEP, TINY_RUN, "--out", "a/b", "--variant", "aos-cpu");
    expect_message("holds results already");
    expect_not_in_file("a/b/run.json", "aos-cpu");
    RUN(0, LOCKSTEP, TINY_RUN, "--out", "a/b", "--variant", "aos-cpu", "--force");
    expect_in_file("a/b/run.json", "aos-cpu");
    assert_true(file_exists("a/b", "notes.txt"));
    RUN(0, LOCKSTEP, TINY_RUN);
    RUN(0, LOCKSTEP, TINY_RUN);
    RUN(0, "ls", "runs");
    assert_int_equal(count_in_file("stdout", "tgv-"), 2);
}

// `script` gives the command a terminal, and copies what appears on it.
static void run_on_terminal(int code, const char *arguments) {
    char *command = format_text("\"$PROGRAM\" %s", arguments);
    char *program = format_text("PROGRAM=%s", LOCKSTEP);
    RUN(code, "env", "TERM=xterm", "SHELL=/bin/sh", program, "script", "-qec", command,
        "/dev/null");
    free(program);
    free(command);
}

static void a_terminal_gets_a_live_line_and_a_log_plain_ones(void **) {
    RUN(0, "env", "TERM=xterm", LOCKSTEP, TINY_RUN);
    expect_in_file("stdout", "\nstep 1  time");
    expect_not_in_file("stdout", "\033");
    run_on_terminal(
        4, "run tgv --set mesh.cells=64 --set time.end=1e9 --set checkpoint.wall_limit=120 &"
           "while kill -0 $! && ! grep -q ' left' stdout; do sleep 0.2; done;"
           "kill $!; wait $!");
    expect_in_file("stdout", "cells at order");
    expect_in_file("stdout", " left\033[?7h\r\033[K");
    expect_not_in_file("stdout", "\nstep ");
    expect_in_file("stdout", "\r\033[Kcheckpoint at step");
    write_file("study.ini", "[tiny]\n" TINY_PROBLEM "repeats = 1\n");
    run_on_terminal(0, "bench study.ini");
    expect_in_file("stdout", "0:00:00  [1/1] tiny");
    expect_in_file("stdout", "\r\033[K[1/1] tiny");
    expect_in_file("stdout", "... done in");
}

static void a_killed_process_does_not_harm_the_next_with_its_id(void **) {
    const char *script = ": >/dev/shm/__KMP_REGISTERED_LIB_$$_$(id -u) && exec \"$@\"";
    RUN(0, "env", "OMPI_MCA_ess_singleton_isolated=1", "sh", "-c", script, "-",
        (BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu"), (SHIPPED "/cases/tgv.ini"), ".",
        "mesh.cells=64", "time.steps=1");
}

static void a_moved_copy_finds_its_own_files(void **) {
    const char *script = "mkdir -p copy/libexec/lockstep && cp -R \"$0/bin\" \"$0/share\" copy &&"
                         "cp \"$0/libexec/lockstep/solver-flat-cpu\" copy/libexec/lockstep";
    RUN(0, "sh", "-c", script, BUILD_FOLDER);
    RUN(0, "copy/bin/lockstep", TINY_RUN, "--out", "out");
    expect_in_file("out/launch.json", "copy/libexec/lockstep/solver-flat-cpu");
    expect_in_file("out/launch.json", "copy/share/lockstep/cases/tgv.ini");
    RUN(4, "copy/bin/lockstep", TINY_RUN, "--variant", "flat-gpu", "--device", "gpu");
    expect_message("a real GPU is demanded");
    // Shipped studies are valid: 4 is for the solvers left behind, and a mistake would give 2.
    RUN(4, "copy/bin/lockstep", "bench", "quick", "--dry-run");
    RUN(4, "copy/bin/lockstep", "verify", "--dry-run");
    RUN(4, "copy/bin/lockstep", "verify", "nightly", "--dry-run");
    RUN(4, "copy/bin/lockstep", "verify", "gpu-acceptance");
}

static void shipped_cases_run(void **) {
    RUN(0, LOCKSTEP, "run", "sod", "--set", "mesh.divisions=40 3 3", "--set", "time.steps=2");
    RUN(0, LOCKSTEP, "run", "vortex", "--set", "mesh.cells=216", "--set", "time.steps=2");
    expect_in_file("stdout", "in density");
}

static void a_stopped_study_launches_no_more_and_still_reports(void **) {
    write_file("study.ini", "[endless]\ncase = tgv\nmesh.cells = 64\ntime.end = 1e9\nranks = 2\n"
                            "repeats = 2\n");
    const char *script =
        "\"$0\" bench study.ini --out \"$PWD/out\" & "
        "until [ -s out/launches/1.1.1-*/solver.log ] || ! kill -0 $!; do sleep 0.1; done; "
        "kill $!; wait $!";
    RUN(4, "sh", "-c", script, LOCKSTEP);
    expect_in_file("out/report.html", "stopped on request");
    assert_false(file_exists("out/launches", "1.1.2-flat-cpu-2x1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_command_has_help_with_examples),
        SCRATCH_TEST(results_are_replaced_only_on_request),
        SCRATCH_TEST(a_terminal_gets_a_live_line_and_a_log_plain_ones),
        SCRATCH_TEST(a_killed_process_does_not_harm_the_next_with_its_id),
        SCRATCH_TEST(a_moved_copy_finds_its_own_files),
        SCRATCH_TEST(shipped_cases_run),
        SCRATCH_TEST(a_stopped_study_launches_no_more_and_still_reports),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
