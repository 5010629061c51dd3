// No command replaces or removes a file that Lockstep did not write, and bad input costs no
// results.
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/filesystem/manifest.h"
#include "verify/system/files.h"

#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <unistd.h>

#define USER_TEXT "written by the user\n"
#define RUN_CASE(code, ...) RUN(code, LOCKSTEP, "run", "case.ini", "--out", "out", __VA_ARGS__)
#define VERIFY_STUDY LOCKSTEP, "verify", "study.ini", "--out", "out"
#define FIRST_LAUNCH "out/launches/1.1.1-flat-cpu-1x1"

static const char SOLVER[] = BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu";

static void write_inputs(void) {
    write_file("case.ini",
               "[mesh]\nshape = quad\ndivisions = 8 8 1\n[flow]\nequations = euler\n"
               "[initial]\nvelocity_x = sin(y)\nvelocity_y = sin(x)\n[time]\nsteps = 2\n"
               "[output]\nfields = all\n[instruments]\nceilings = no\n");
    write_file("study.ini", "[a]\ncase = case.ini\nrepeats = 2\n");
}

static void write_user_file(const char *path) {
    SplitPath parts = split_path(path);
    assert_true(folder_make(parts.directory, &(Error){}));
    free(parts.directory);
    write_file(path, USER_TEXT);
}

static void save_snapshot(void) {
    RUN(0, "sh", "-c", "rm -rf snapshot && cp -a out snapshot");
}

static void expect_unchanged_output(void) {
    RUN(0, "diff", "-r", "-x", MANIFEST_FILE, "snapshot", "out");
}

static void test_force_keeps_user_files(void **) {
    static const char *const PATHS[] = {"out/fields/notes.txt",     "out/launches/notes.txt",
                                        "out/mismatches/notes.txt", "out/slurm-jobs/notes.txt",
                                        "out/results.csv",          "out/stop-requested"};
    write_inputs();
    RUN_CASE(0, "--set", "time.steps=3");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "out/2");
    for (size_t index = 0; index < COUNT_OF(PATHS); index++)
        write_user_file(PATHS[index]);
    RUN_CASE(0, "--force");
    for (size_t index = 0; index < COUNT_OF(PATHS); index++)
        expect_in_file(PATHS[index], USER_TEXT);
    assert_true(file_exists("out/2", "run.json"));
    assert_true(file_exists("out/fields", "volume-00000002.vtu"));
    assert_false(file_exists("out/fields", "volume-00000003.vtu"));
    assert_false(file_exists("out", "solver.log.previous"));
}

static void test_bad_input_keeps_run(void **) {
    static const char *const BAD_OPTIONS[] = {"--set=initial.density=-1", "--set=mesh.file=bad.msh",
                                              "--restart=bad.msh", "--set=output.probes=99 99 0",
                                              "--set=trace.dump=1"};
    write_inputs();
    write_file("bad.msh", "$MeshFormat\n2.2 0 8\n");
    RUN_CASE(0, "--set", "checkpoint.final=yes");
    save_snapshot();
    for (size_t index = 0; index < COUNT_OF(BAD_OPTIONS); index++) {
        RUN_CASE(2, "--force", BAD_OPTIONS[index]);
        expect_unchanged_output();
    }
}

static void test_study_keeps_results_and_user_files(void **) {
    write_inputs();
    RUN(0, VERIFY_STUDY);
    write_user_file(FIRST_LAUNCH "/notes.txt");
    write_user_file("out/figures/mine.svg");
    save_snapshot();
    write_file("study.ini", "[a]\ncase = case.ini\nrepeats = 2\ninitial.density = 1, -1\n");
    RUN(2, VERIFY_STUDY, "--force");
    expect_message("initial.density is -1");
    expect_unchanged_output();

    write_inputs();
    write_user_file("out/figures/1-time.gp");
    RUN(2, LOCKSTEP, "report", "out");
    RUN(0, LOCKSTEP, "report", "out", "--force");
    expect_in_file("out/figures/1-time.gp.modified", USER_TEXT);
    write_user_file("out/results.csv");
    RUN(2, LOCKSTEP, "report", "out");
    expect_message("out/results.csv: was modified");
    RUN(2, VERIFY_STUDY);
    expect_in_file("out/results.csv", USER_TEXT);
    RUN(0, VERIFY_STUDY, "--force");
    expect_in_file("out/results.csv.modified", USER_TEXT);
    expect_in_file(FIRST_LAUNCH "/notes.txt", USER_TEXT);
    expect_in_file("out/figures/mine.svg", USER_TEXT);
    RUN(0, LOCKSTEP, "report", "out");
}

static void test_commands_reject_foreign_files(void **) {
    static const struct {
        const char *name, *command;
    } COLLISIONS[] = {{"solver.log", "run case.ini --out out"},
                      {"launch.json", "run case.ini --out out --force"},
                      {"checkpoint.h5.partial", "run case.ini --out out"},
                      {"fields/volume-00000002.vtu", "run case.ini --out out --force"},
                      {"results.json", "bench study.ini --out out"},
                      {"junit.xml", "verify study.ini --out out --force"},
                      {"figures/all.gp", "verify study.ini --out out"},
                      {"physics.html", "verify physics --quick --out out"},
                      {"comparison.csv", "compare run run --out out"},
                      {"mismatch.html", "diff run run --out out --force"},
                      {"placement.svg", "place --machine lumi-g --out out"},
                      {"box.h5", "mesh make out/box.h5"}};
    write_inputs();
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "run");
    for (size_t index = 0; index < COUNT_OF(COLLISIONS); index++) {
        char *path = format_text("out/%s", COLLISIONS[index].name);
        assert_true(file_remove(".", "out", &(Error){}));
        write_user_file(path);
        save_snapshot();
        RUN(2, "sh", "-c", "exec \"$0\" $1", LOCKSTEP, COLLISIONS[index].command);
        expect_message(path);
        expect_unchanged_output();
        free(path);
    }
    write_user_file("run/prediction.json");
    RUN(2, LOCKSTEP, "predict", "run");
    expect_message("run/prediction.json");
    write_user_file("box.h5.partial");
    RUN(0, LOCKSTEP, "mesh", "make", "box.h5", "--set", "mesh.cells=27");
    expect_in_file("box.h5.partial", USER_TEXT);
}

static void test_solver_checks_its_directory(void **) {
    write_inputs();
    RUN(0, "sh", "-c", "\"$0\" run case.ini --dry-run --out new/out | sh", LOCKSTEP);
    assert_int_equal(run_number("new/out", "steps"), 2);
    RUN(2, SOLVER, "case.ini", "new/out", "time.steps=1");
    expect_message("holds results already");
    RUN(0, SOLVER, "--force", "case.ini", "new/out", "time.steps=1");
    assert_int_equal(run_number("new/out", "steps"), 1);
    write_user_file("out/history.csv");
    RUN(2, SOLVER, "--force", "case.ini", "out");
    expect_in_file("out/history.csv", USER_TEXT);
}

static void test_links_are_not_followed(void **) {
    write_inputs();
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "other");
    RUN(0, "sh", "-c", "cp -a other snapshot && mkdir out && ln -s ../target out/history.csv");
    RUN_CASE(2, "--force");
    expect_message("out/history.csv: is a symbolic link");
    assert_false(file_exists(".", "target"));
    assert_int_equal(unlink("out/history.csv"), 0);
    RUN_CASE(0, "--set", "time.steps=1");
    RUN(0, "sh", "-c",
        "rm -r out/fields out/run.json && ln -s ../other/fields ../other/run.json out");
    RUN_CASE(0, "--force");
    RUN(0, "diff", "-r", "snapshot", "other");
}

static void test_manifest_cannot_name_outside_files(void **) {
    write_inputs();
    write_user_file("outside/notes.txt");
    RUN_CASE(0, "--force");
    RUN(0, "sh", "-c",
        "for name in ../outside \"$PWD/outside\" .. . '' fields/../../outside; do"
        "  for kind in scratch open directory; do echo \"$kind 0 0 $name\"; done; "
        "done | tee -a out/fields/" MANIFEST_FILE " >>out/" MANIFEST_FILE
        "; printf 'file 1' >>out/" MANIFEST_FILE);
    RUN_CASE(0, "--force");
    expect_in_file("outside/notes.txt", USER_TEXT);
    write_file("out/" MANIFEST_FILE, "damaged");
    save_snapshot();
    RUN_CASE(2, "--force");
    expect_unchanged_output();
}

static void test_killed_run_is_replaced(void **) {
    write_inputs();
    RUN(0, "sh", "-c",
        ("\"$0\" --all-output case.ini out time.steps=1000000000 checkpoint.every=1 &"
         "until [ -e out/checkpoint.h5 ] || ! kill -0 $!; do sleep 0.01; done; kill -KILL $!; wait "
         "$!; [ $? = 137 ]"),
        SOLVER);
    RUN_CASE(2, "--ranks", "1");
    RUN_CASE(0, "--force", "--restart", "out/checkpoint.h5");
    expect_not_in_file("stdout", "modified");
    RUN_CASE(0, "--force");
    assert_false(file_exists("out", "checkpoint.h5.partial"));
}

static void test_directory_without_manifest_is_adopted(void **) {
    write_inputs();
    RUN(0, VERIFY_STUDY);
    RUN(0, "sh", "-c",
        "find out -name " MANIFEST_FILE " -delete && rm " FIRST_LAUNCH "/launch.json");
    write_user_file(FIRST_LAUNCH "/notes.txt");
    write_user_file("out/figures/mine.gp");
    write_user_file("out/kernels.csv");
    RUN(2, LOCKSTEP, "report", "out");
    expect_message("out/kernels.csv: is not recorded");
    assert_int_equal(unlink("out/kernels.csv"), 0);
    RUN(0, VERIFY_STUDY);
    expect_in_file("stdout", "1 launches are complete, and 1 are left");
    expect_not_in_file("stdout", "Figures are missing");
    RUN(0, "find", "out", "-name", MANIFEST_FILE, "-delete");
    RUN_CASE(0, "--force");
    RUN(0, "find", "out/launches", "out/figures", "-type", "f", "!", "-name", MANIFEST_FILE);
    assert_int_equal(count_in_file("stdout", "\n"), 2);
    expect_in_file(FIRST_LAUNCH "/notes.txt", USER_TEXT);
    expect_in_file("out/figures/mine.gp", USER_TEXT);
}

static void write_recorded_file(const char *name, int version, size_t padding_size) {
    NewFile file;
    assert_true(new_file_start(".", name, &file, &(Error){}));
    fprintf(file.stream, "%*d\n", (int)padding_size, version);
    assert_true(new_file_finish(&file, &(Error){}));
}

static void test_manifest_stays_small_and_detects_changes(void **) {
    enum { VERSION_COUNT = 400, LARGE_SIZE = 17 << 20 };
    write_recorded_file("large", 1, LARGE_SIZE);
    for (int version = 0; version < VERSION_COUNT; version++)
        write_recorded_file("small", version, 0);
    assert_true(count_in_file(MANIFEST_FILE, "\n") < VERSION_COUNT);
    assert_int_equal(get_path_state("small"), FILE_OWNED);
    assert_int_equal(get_path_state("large"), FILE_OWNED);
    write_file("small", "%d\n", VERSION_COUNT - 2); // as after a kill just before the rename
    assert_int_equal(get_path_state("small"), FILE_OWNED);
    write_file("small", "%d\n", VERSION_COUNT);
    assert_int_equal(get_path_state("small"), FILE_MODIFIED);
    write_file("large", "%*d\n", LARGE_SIZE, 2);
    assert_int_equal(get_path_state("large"), FILE_MODIFIED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_force_keeps_user_files),
        SCRATCH_TEST(test_bad_input_keeps_run),
        SCRATCH_TEST(test_study_keeps_results_and_user_files),
        SCRATCH_TEST(test_commands_reject_foreign_files),
        SCRATCH_TEST(test_solver_checks_its_directory),
        SCRATCH_TEST(test_links_are_not_followed),
        SCRATCH_TEST(test_manifest_cannot_name_outside_files),
        SCRATCH_TEST(test_killed_run_is_replaced),
        SCRATCH_TEST(test_directory_without_manifest_is_adopted),
        SCRATCH_TEST(test_manifest_stays_small_and_detects_changes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
