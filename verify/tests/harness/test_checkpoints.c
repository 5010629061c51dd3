// Checkpoints: restarts keep every bit, and no accident or mistake costs the last good one.
#include "verify/tests/harness/support.h"

#include <hdf5.h>

#include "solver/base/index.h"
#include "verify/system/files.h"

#define RUN_CASE(code, ...) RUN(code, LOCKSTEP, "run", "case.ini", __VA_ARGS__)

// A shock tube that sets off the limiter, between a wall and a plane of symmetry.
static void write_case(const char *more) {
    write_file("case.ini",
               "[mesh]\ndivisions = 16 3 4\nsize = 2 0.08 0.1\nperiodic = xy\n"
               "[flow]\ninitial = sod\nequations = euler\n[scheme]\nreconstruction = linear\n"
               "[boundaries]\nzmin = slip-wall\nzmax = symmetry\n[time]\nsteps = 8\n%s",
               more);
}

static void expect_same_answer(const char *first, const char *second) {
    static const char *const KEYS[] = {"state_hash",     "steps",    "time",       "limited_cells",
                                       "limiter_events", "residual", "stop_reason"};
    Error error = {};
    json_t *expected = record_read(first, &RUN_RECORD, &error);
    json_t *found = record_read(second, &RUN_RECORD, &error);
    for (size_t at = 0; at < COUNT_OF(KEYS); at++)
        if (!json_equal(json_object_get(expected, KEYS[at]), json_object_get(found, KEYS[at])))
            fail_msg("%s differs between %s and %s", KEYS[at], first, second);
    json_decref(expected);
    json_decref(found);
}

static void a_restart_keeps_every_bit(void **) {
    write_case("[output]\naverage_from_step = 1\n[initial]\nscalar_1 = x < 0.5\nscalar_6 = z\n");
    RUN_CASE(0, "--out", "whole");
    expect_not_in_file("whole/run.json", "\"limiter_events\": 0");
    RUN_CASE(0, "--out", "first", "--ranks", "2", "--set", "time.steps=5", "--set",
             "checkpoint.every=3", "--set", "checkpoint.final=no", "--set", "output.probes=1 0 0");
    RUN_CASE(0, "--out", "second", "--restart", "first/checkpoint.h5", "--ranks", "3", "--variant",
             HAS_EMULATED_DEVICE ? "flat-gpu" : "aos-cpu", "--device", "emulated", "--set",
             "output.fields_every=1", "--set", "output.probes=1 0 0");
    expect_in_file("stdout", "time.steps is now 8; the checkpoint has 5");
    expect_same_answer("whole", "second");
    RUN(0, "sh", "-c", "sed 2,4d whole/history.csv | cmp - second/history.csv");
    RUN(0, "cmp", "whole/fields/volume-00000008.vtu", "second/fields/volume-00000008.vtu");
    RUN_CASE(0, "--restart", "first/checkpoint.h5", "--set", "initial.scalar_1=none", "--set",
             "source.mass=1");
    expect_in_file("stdout", "initial.scalar_1 is now none; the checkpoint has x < 0.5");
    expect_in_file("stdout", "source.mass is now 1; the checkpoint has none");
}

static void a_restart_remembers_the_residual(void **) {
    write_case("stepping = local\nresidual = 0.3\n");
    RUN_CASE(3, "--out", "first");
    expect_in_file("first/run.json", "\"stop_reason\": \"steps\"");
    edit_file("case.ini", "steps = 8", "steps = 500");
    RUN_CASE(0, "--out", "whole");
    expect_in_file("whole/run.json", "\"stop_reason\": \"residual\"");
    RUN_CASE(0, "--out", "second", "--restart", "first/checkpoint.h5");
    expect_same_answer("whole", "second");
    RUN_CASE(0, "--out", "third", "--restart", "second/checkpoint.h5");
    expect_same_answer("whole", "third");
}

// Copies the good checkpoint to bad.h5, with another value of an attribute.
static void forge(const char *name, int64_t value) {
    RUN(0, "cp", "out/checkpoint.h5", "bad.h5");
    hid_t file = H5Fopen("bad.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
    assert_true(H5Awrite(attribute, H5T_NATIVE_INT64, &value) >= 0);
    H5Aclose(attribute);
    H5Fclose(file);
}

static void expect_refusal(const char *path, const char *ranks, const char *message) {
    RUN_CASE(2, "--restart", path, "--ranks", ranks);
    expect_message(path);
    expect_message(message);
}

static void unfit_checkpoints_are_refused(void **) {
    write_case("[checkpoint]\nfinal = yes\n");
    RUN_CASE(0, "--out", "out");
    expect_refusal("none.h5", "1", "cannot be opened");
    expect_refusal("case.ini", "1", "not HDF5");
    forge("version", 3);
    expect_refusal("bad.h5", "1", "has version 3, but this Lockstep reads versions 1 to 2");
    forge("step", 7);
    expect_refusal("bad.h5", "1", "does not match its checksum");
    RUN(0, "sh", "-c", "head -c 5000 out/checkpoint.h5 >bad.h5");
    expect_refusal("bad.h5", "1", "cut short");
    RUN(0, "sh", "-c",
        "cp out/checkpoint.h5 bad.h5 && printf damage | dd of=bad.h5 bs=1 seek=8000 conv=notrunc");
    expect_refusal("bad.h5", "2", "does not match its checksum");
    RUN_CASE(2, "--restart", "out/checkpoint.h5", "--set", "flow.scalars=2");
    expect_message("the checkpoint has flow.scalars = 0, but the case has 2");
    edit_file("case.ini", "0.08", "0.09");
    expect_refusal("out/checkpoint.h5", "1", "of another mesh");
}

static void a_run_spares_the_checkpoint_that_it_starts_from(void **) {
    write_case("");
    RUN_CASE(0, "--out", "out", "--set", "checkpoint.wall_limit=1e-9");
    expect_in_file("out/run.json", "\"stop_reason\": \"wall_limit\"");
    RUN(0, "sh", "-c", "mkdir lone && cp out/checkpoint.h5 lone");
    RUN_CASE(2, "--out", "lone", "--restart", "lone/checkpoint.h5");
    expect_message("holds results already (checkpoint.h5)");
    RUN_CASE(0, "--out", "out", "--restart", "./out/checkpoint.h5", "--force", "--set",
             "checkpoint.final=no");
    RUN(0, "cmp", "out/checkpoint.h5", "lone/checkpoint.h5");
    assert_false(file_exists("out/fields", "volume-00000000.vtu"));
}

// Runs a script beside an endless case. In it, `await CONDITION` returns once that holds, and gives
// up if the run that the script has started ends first.
static void run_script(int code, const char *first, const char *second, const char *script) {
    write_case("");
    edit_file("case.ini", "steps = 8", "end = 1e9");
    write_file("script.sh",
               "await() { until eval \"$1\"; do kill -0 $! || exit 9; sleep 0.02; done; }\n"
               "rm -rf out; mkdir out\n%s",
               script);
    RUN(code, "sh", "script.sh", first, second);
}

// The limit passes at once, so the run only reads the checkpoint and writes it again.
static void expect_good_checkpoint(void) {
    RUN_CASE(0, "--restart", "out/checkpoint.h5", "--set", "checkpoint.wall_limit=1e-9");
}

static void signals_reach_the_ranks(void **) {
    static const char *const RANKS[] = {"1", "2"};
    for (size_t at = 0; at < COUNT_OF(RANKS); at++) {
        run_script(4, LOCKSTEP, RANKS[at],
                   "setsid \"$1\" run case.ini --ranks $2 --out out &\n"
                   "await '[ -s out/history.csv ]'\n"
                   "kill -USR1 $!\n"
                   "await '[ -e out/checkpoint.h5 ]'\n"
                   "rows=$(wc -l <out/history.csv)\n"
                   "await '[ $(wc -l <out/history.csv) -gt $((rows + 2)) ]'\n"
                   "kill -TERM -$!\n" // the whole process group, as `timeout` does
                   "wait $!\n");
        expect_message("go on with --restart out/checkpoint.h5");
        assert_int_equal(count_in_file("stdout", "checkpoint at step"), 2);
        expect_in_file("out/run.json", "\"stop_reason\": \"signal\"");
    }
    expect_good_checkpoint();
}

// The signals go to the whole process group, as those of a terminal do, and end the pipe's reader.
static void ctrl_c_and_a_hang_up_leave_a_checkpoint(void **) {
    static const char *const ARGUMENTS[] = {"1 INT", "2 INT", "2 HUP"};
    for (size_t index = 0; index < COUNT_OF(ARGUMENTS); index++) {
        run_script(4, LOCKSTEP, ARGUMENTS[index],
                   "program=$1; set -- $2; rm -f pipe; mkfifo pipe; cat pipe & reader=$!\n"
                   "env --default-signal=INT,HUP setsid \"$program\" run case.ini --ranks $1 "
                   "--out out >pipe &\n"
                   "await '[ -s out/history.csv ]'\n"
                   "kill $reader; kill -$2 -$!; sleep 0.01; kill -$2 -$! 2>/dev/null\n"
                   "wait $!\n");
        expect_in_file("stderr", "go on with --restart out/checkpoint.h5");
        expect_good_checkpoint();
    }
}

static void a_checkpoint_of_release_0_2_1_is_continued(void **) {
    RUN(0, "cp", "-RT", RELEASED_FILES, ".");
    RUN_CASE(0, "--out", "out", "--restart", "checkpoint.h5");
    expect_in_file("out/run.json", "\"state_hash\": \"ba9afe8e1bc1b50507f568bfef20792e\"");
    assert_true(run_number("out", "averaged_over") > 0);
    // It has no momentum residual, so the largest is taken from the initial state.
    RUN_CASE(0, "--out", "whole", "--set", "time.steps=2000", "--set", "time.residual=0.6");
    RUN_CASE(0, "--out", "second", "--set", "time.steps=2000", "--set", "time.residual=0.6",
             "--restart", "checkpoint.h5");
    assert_true(run_number("second", "steps") >= run_number("whole", "steps"));
}

// Without `lockstep`, so that the script knows the process that writes.
static const char SOLVER[] = BUILD_FOLDER "/libexec/lockstep/solver-flat-cpu";
#define START_SOLVER                                                                               \
    "export OMP_NUM_THREADS=1 OMPI_MCA_ess_singleton_isolated=1\n"                                 \
    "\"$1\" --all-output case.ini out output.history_every=0 $2 &\n"                               \
    "await '[ -e out/checkpoint.h5 ]'\n"

static void a_kill_during_a_write_leaves_the_previous_checkpoint(void **) {
    run_script(128 + 9, SOLVER, "checkpoint.every=1",
               START_SOLVER "await 'kill -STOP $!; await \"grep -q stopped /proc/$!/status\"\n"
                            "       [ -e out/checkpoint.h5.partial ] || ! kill -CONT $!'\n"
                            "kill -KILL $!; wait $!\n");
    assert_true(file_exists("out", "checkpoint.h5.partial"));
    expect_good_checkpoint();
}

// A limit on the size of files stands in for the disk, which a test may not fill.
static void a_full_disk_leaves_the_previous_checkpoint(void **) {
    run_script(3, SOLVER, "checkpoint.seconds=0.05",
               START_SOLVER "prlimit --pid $! --fsize=8000; wait $!\n");
    expect_in_file("stderr", "lockstep: out/checkpoint.h5: cannot write");
    assert_false(file_exists("out", "checkpoint.h5.partial"));
    expect_good_checkpoint();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_restart_keeps_every_bit),
        SCRATCH_TEST(a_restart_remembers_the_residual),
        SCRATCH_TEST(unfit_checkpoints_are_refused),
        SCRATCH_TEST(a_run_spares_the_checkpoint_that_it_starts_from),
        SCRATCH_TEST(signals_reach_the_ranks),
        SCRATCH_TEST(ctrl_c_and_a_hang_up_leave_a_checkpoint),
        SCRATCH_TEST(a_checkpoint_of_release_0_2_1_is_continued),
        SCRATCH_TEST(a_kill_during_a_write_leaves_the_previous_checkpoint),
        SCRATCH_TEST(a_full_disk_leaves_the_previous_checkpoint),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
