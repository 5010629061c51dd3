// A pass requires intact records, unchanged inputs and the requested resources, and stored data
// starts no program.
#include "solver/base/index.h"
#include "verify/system/files.h"

#include "verify/tests/harness/support.h"

#define VERIFY_STUDY LOCKSTEP, "verify", "study.ini", "--out", "out"
#define FIRST_LAUNCH "out/launches/1.1.1-flat-cpu-1x1"
#define SECOND_LAUNCH "out/launches/1.1.2-flat-cpu-1x1"
#define RUN_CASE(code, ...) RUN(code, LOCKSTEP, "run", "case.ini", __VA_ARGS__)

static void write_inputs(const char *mesh_keys) {
    write_file("case.ini",
               "[mesh]\n%s\n[flow]\nequations = euler\n[scheme]\norder = 2\n"
               "[initial]\nvelocity_x = sin(y)\nvelocity_y = sin(x)\n[time]\nsteps = 4\n",
               mesh_keys);
    write_file("study.ini", "[a]\ncase = case.ini\nrepeats = 2\n");
}

static void write_box_inputs(void) {
    write_inputs("shape = quad\ndivisions = 8 8 1");
}

static void test_damaged_tables_fail(void **) {
    // Both launches get the same damage, so that no difference between them reveals it.
    static const char *const COMMANDS[] = {"rm hashes.csv",
                                           ": >hashes.csv",
                                           "sed -i '1s/1$/2/' hashes.csv",
                                           "sed -i '$d' hashes.csv",
                                           "sed -i 4d hashes.csv",
                                           "sed -i '5s/,[0-9a-f]*,0$/,,0/' hashes.csv",
                                           "truncate -s -1 hashes.csv",
                                           "sed -i '$d' history.csv",
                                           "truncate -s -30 history.csv",
                                           "echo text >history.csv"};
    write_box_inputs();
    RUN(0, VERIFY_STUDY);
    RUN(0, "cp", "-a", "out/launches", "intact");
    for (size_t index = 0; index < COUNT_OF(COMMANDS); index++) {
        RUN(0, "sh", "-c",
            ("cp -a intact/. out/launches && for d in out/launches/*/; do (cd $d && eval \"$0\"); "
             "done"),
            COMMANDS[index]);
        RUN(3, LOCKSTEP, "report", "out");
        expect_in_file("out/verify.json", ".csv ");
        RUN(4, LOCKSTEP, "diff", FIRST_LAUNCH, SECOND_LAUNCH, "--out", "finding", "--force");
    }
    RUN(3, LOCKSTEP, "compare", "out", "out", "--json");
    RUN(1, LOCKSTEP, "baseline", "accept", "out", "--baseline", "store", "--reason", "test");

    RUN(0, "cp", "-a", "intact/.", "out/launches");
    RUN(0, LOCKSTEP, "report", "out");
    edit_file(SECOND_LAUNCH "/launch.json", "exit_code", "other");
    RUN(2, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "launch.json is damaged");
    edit_file("out/study.json", "\"launches/1.1.2", "\"../intact/1.1.2");
    RUN(2, LOCKSTEP, "report", "out");
    expect_message("study.json is damaged");
}

static void test_missing_nodes_and_threads_fail(void **) {
    write_box_inputs();
    RUN(3, "env", "OMP_THREAD_LIMIT=1", LOCKSTEP, "run", "case.ini", "--threads", "2", "--out",
        "run");
    expect_message("1 of the 2 threads requested");
    write_file("machine.ini",
               "[machine]\nbase = local\n[launcher]\nplanned =\nbound =\nmax_nodes = 2\n");
    write_file("study.ini", "[a]\ncase = case.ini\nnodes = 1, 2\ninstruments.ceilings = no\n");
    RUN(3, LOCKSTEP, "bench", "study.ini", "--machine", "machine.ini", "--out", "out");
    expect_in_file("out/results.csv", "1 of the 2 nodes requested");
    expect_not_in_file("stdout", "efficiency.");
}

static void test_resume_compares_input_content(void **) {
    RUN(0, LOCKSTEP, "mesh", "make", "box.msh", "--set", "mesh.shape=quad", "--set",
        "mesh.divisions=8 8 1");
    write_inputs("file = box.msh\nperiodic = xy");
    RUN(0, VERIFY_STUDY);
    RUN(0, "sh", "-c", "touch -d 2001-01-01 box.msh && cp -p box.msh original.msh");
    RUN(0, VERIFY_STUDY);
    expect_in_file("stdout", "2 launches are complete");
    RUN(0, "sh", "-c", "sed -i '0,/7/s//8/' box.msh && touch -r original.msh box.msh");
    RUN(2, VERIFY_STUDY);
    expect_message("box.msh has changed");
    RUN(0, "sh", "-c", "cp original.msh box.msh && echo 0 >box.mapbc");
    RUN(2, VERIFY_STUDY);
}

static void test_stored_solver_needs_trust(void **) {
    write_box_inputs();
    RUN_CASE(0, "--out", "a");
    RUN_CASE(0, "--out", "b", "--set", "time.cfl=0.1");
    RUN(1, LOCKSTEP, "diff", "a", "b", "--out", "finding");
    assert_true(file_exists("finding/reruns", "kernels-b/run.json"));

    write_file("solver-flat-cpu", "#!/bin/sh\ntouch started\n");
    RUN(0, "chmod", "+x", "solver-flat-cpu");
    edit_file("b/run.json",
              "\"executable\": ", "\"executable\": \"./solver-flat-cpu\", \"original\": ");
    RUN(1, LOCKSTEP, "diff", "a", "b", "--out", "finding", "--force");
    expect_in_file("stdout", "only with --trust-solvers");
    assert_false(file_exists(".", "started"));
    RUN(1, LOCKSTEP, "diff", "a", "b", "--out", "finding", "--force", "--trust-solvers");
    assert_true(file_exists(".", "started"));
}

static void test_baseline_solver_needs_trust(void **) {
    write_box_inputs();
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "first");
    RUN(0, LOCKSTEP, "baseline", "accept", "first", "--baseline", "store", "--reason", "test");
    RUN(0, "sh", "-c",
        "printf '#!/bin/sh\\ntouch started\\n' | tee store/version-1/inputs/*/solver-*");
    edit_file("case.ini", "steps = 4", "steps = 4\ncfl = 0.1");
    RUN(1, VERIFY_STUDY, "--baseline", "store");
    expect_in_file("stdout", "only with --trust-solvers");
    RUN(1, LOCKSTEP, "report", "out");
    assert_false(file_exists(".", "started"));
    RUN(1, VERIFY_STUDY, "--baseline", "store", "--trust-solvers");
    assert_true(file_exists(".", "started"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_damaged_tables_fail),
        SCRATCH_TEST(test_missing_nodes_and_threads_fail),
        SCRATCH_TEST(test_resume_compares_input_content),
        SCRATCH_TEST(test_stored_solver_needs_trust),
        SCRATCH_TEST(test_baseline_solver_needs_trust),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
