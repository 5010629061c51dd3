// Outside programs as baselines.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "bench/machine/cores.h"
#include "verify/system/files.h"

static void write_program(const char *script) {
    write_file("peer", "#!/bin/sh\n%s\n", script);
    assert_int_equal(chmod("peer", 0755), 0);
}

static double recorded(const char *folder, const char *key) {
    json_t *record = record_read(folder, &OUTSIDE_RECORD, &(Error){});
    double value = record_number(record, key);
    json_decref(record);
    return value;
}

static void a_program_runs_in_a_copy_of_its_folder_on_the_same_cores(void **) {
    write_program(
        "cat time.txt; echo \"got $*\"; grep Cpus_allowed_list /proc/self/status; touch left");
    assert_int_equal(mkdir("inputs", 0777), 0);
    write_file("inputs/time.txt", "per step: 9\nper step: 1.5D-01 s\n");
    write_file("study.ini", "[program my <peer>]\nexecutable = ./peer\nfolder = inputs\narguments "
                            "= -p{order} {steps} $HOME\n"
                            "step_seconds = step: ([^ ]*)\n[a]\n" TINY_PROBLEM
                            "baselines = my <peer>\nranks = 2\nrepeats = 2\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    assert_true(recorded("out/launches/1.2.2-outside-2x1", "seconds_per_step") == 0.15);
    const char *log = "out/launches/1.2.1-outside-2x1/solver.log";
    assert_int_equal(count_in_file(log, "got -p3 3 $HOME\n"), 2);
    assert_false(file_exists("inputs", "left"));
    expect_in_file("stdout", "my <peer>");
    Cores cores = cores_find();
    if (cores.bindable && cores.count >= 2)
        RUN(0, "sh", "-c", "[ $(grep 'list:.[0-9]*$' \"$0\" | sort -u | wc -l) = 2 ]", log);
}

// Stands in for UCNS3D only in how it reports its steps; its folder is checked by running it.
static void ucns3d_needs_only_its_path(void **) {
    write_program(
        "[ \"${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\" = 0 ] || exit 0\nfor step in 0 1 2 3 4; do "
        "echo \"0.1 $step TIME STEP SIZE\" >>history.txt; sleep 0.5; done");
    write_file("study.ini", "[a]\ncase = tgv\nmesh.cells = 216\nscheme.order = 3\ntime.steps = "
                            "5\nranks = 2\nbaselines = ucns3d\ninstruments.ceilings = no\n");
    RUN(4, "env", "-u", "UCNS3D", LOCKSTEP, "bench", "study.ini", "--dry-run");
    expect_message("set $UCNS3D to its path");
    RUN(0, "env", "UCNS3D=./peer", LOCKSTEP, "bench", "study.ini", "--out", "out");
    assert_true(recorded("out/launches/1.2.1-outside-2x1", "steps") == 5);
    assert_in_range(recorded("out/launches/1.2.1-outside-2x1", "timed_steps"), 1, 2);
    RUN(0, LOCKSTEP, "run", "out/launches/1.2.1-outside-2x1/work", "--out", "again");
    expect_in_file("again/run.json", "ucns3d-supersonic-vortex");
    expect_in_file("again/run.json", "\"cells\": 216");
    expect_in_file("again/run.json", "\"steps\": 5");
    expect_in_file("again/run.json", "\"order\": 3");
    // Version 4, in 3D and in 2D, where only every tenth step has a line.
    write_program(
        "[ \"${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\" = 0 ] || exit 0\nfor step in 0 1 2 3 4; do "
        "echo \"time_step it=    $step dt_cfl= 1E-01 dt_used= 1E-01\" >>history.txt; "
        "sleep 0.5; done");
    RUN(0, "env", "UCNS3D=./peer", LOCKSTEP, "bench", "study.ini", "--out", "new");
    assert_true(recorded("new/launches/1.2.1-outside-2x1", "steps") == 5);
    write_program(
        "[ \"${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\" = 0 ] || exit 0\nfor step in 0 10 20 30; do "
        "echo \"it=    $step dt= 1E-01 t= 0\" >>history.txt; sleep 0.6; done");
    RUN(0, "env", "UCNS3D=./peer", LOCKSTEP, "bench", "study.ini", "--out", "sparse");
    assert_in_range(recorded("sparse/launches/1.2.1-outside-2x1", "timed_steps"), 10, 20);
    write_program("echo 'NaN 0 TIME STEP SIZE' >>history.txt");
    RUN(3, "env", "UCNS3D=./peer", LOCKSTEP, "bench", "study.ini", "--out", "out", "--force");
    expect_in_file("stdout", "its steps gave NaN");
}

static void mistakes_are_named(void **) {
    write_file("study.ini", "[a]\ncase = tgv\nbaselines = peer\n");
    RUN(2, LOCKSTEP, "bench", "study.ini");
    expect_message("study.ini:3: there is no section [program peer]");
    write_file("study.ini",
               "[a]\ncase = tgv\n[program peer]\nexecutable = true\nstep_seconds = time\n");
    RUN(2, LOCKSTEP, "bench", "study.ini");
    expect_message("study.ini:5: step_seconds is no usable regular expression");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_program_runs_in_a_copy_of_its_folder_on_the_same_cores),
        SCRATCH_TEST(ucns3d_needs_only_its_path),
        SCRATCH_TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
