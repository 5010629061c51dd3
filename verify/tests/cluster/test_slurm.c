// Launching through a real Slurm of four nodes, which scripts/loopback-slurm starts around this.
#include "verify/tests/cluster/gate.h"

#include <stdlib.h>
#include <string.h>

#include "verify/system/files.h"

#define BENCH "bench study.ini --machine slurm --out out"
#define RESUME "rm hold; \"$0\" " BENCH " && " FIRST_LAUNCH_IS_KEPT("out")
#define THE_JOB "$(squeue --noheader --format=%i)"
#define QUEUE_IS_EMPTY "[ -z \"$(squeue --noheader)\" ]"
#define SMALL TINY_PROBLEM "instruments.ceilings = no\n"

static void a_sweep_over_nodes_keeps_to_the_limits_and_gives_equal_bits(void **) {
    const char *out = "o'ut %j $(touch harm) `touch harm`";
    write_file("site.ini", "[machine]\nbase = slurm\n[slurm]\nmax_jobs = 1\n");
    write_file("study.ini", "[a]\n" SMALL "nodes = 1, 2, 4, 5\n");
    const char *script =
        "\"$0\" bench study.ini --machine site.ini --out \"$1\" & "
        "while kill -0 $! 2>/dev/null; do squeue --noheader | wc -l >>lengths; sleep 0.1; done; "
        "wait $!";
    RUN(4, "sh", "-c", script, LOCKSTEP, out);
    assert_int_equal(count_in_file("stdout", "Submitted job"), 3);
    assert_int_equal(count_in_file("stdout", "... done"), 3);
    expect_in_file("stdout", "identical");
    expect_in_file("stdout", "shared cores: ranks 0-3"); // the four nodes are one host
    expect_in_file("stdout", "it needs 5 nodes, and the queue of site allows 4");
    expect_in_file("lengths", "1\n");
    expect_not_in_file("lengths", "2\n");
    assert_false(file_exists(".", "harm"));
    assert_true(file_exists(out, "slurm-jobs/3/job.log"));
}

static void test_force_checks_input_through_the_queue(void **) {
    write_file("site.ini", "[machine]\nbase = slurm\n[slurm]\nmax_total_jobs = 1\n");
    write_file("study.ini", "[a]\n" SMALL "nodes = 1, 2\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--machine", "site.ini", "--out", "out");
    expect_in_file("stdout", "The queue takes no more jobs");
    RUN(0, "cp", "-a", "out", "snapshot");
    write_file("study.ini", "[a]\n" SMALL "trace.dump = 1\n");
    RUN(2, LOCKSTEP, "bench", "study.ini", "--machine", "site.ini", "--out", "out", "--force");
    RUN(2, LOCKSTEP, "run", "tgv", "--set", "mesh.cells=125", "--set", "trace.dump=1", "--machine",
        "site.ini", "--out", "out", "--force");
    RUN(0, "diff", "-r", "snapshot/launches", "out/launches");
    RUN(0, LOCKSTEP, "report", "out");
}

// The fault is in the first leg, which alone has two ranks.
static void restarts_and_searches_go_through_the_queue(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM "invariances = restart\nbuilds = planted\n");
    RUN(0, "ln", "-s", (BUILD_FOLDER "/planted"), "planted");
    shell(1, "LOCKSTEP_FAULT='halo kernel=halo_averages step=1 stage=3' "
             "\"$0\" verify study.ini --machine slurm --out out");
    expect_in_file("stdout", "Differs: restart.");
    expect_in_file("stdout", "step 1, stage 3");
    expect_in_file("out/launches/1.2.1-flat-cpu-1x1/first-leg/launch.json", "\"job\"");
}

static void the_partition_gives_its_limits(void **) {
    write_file("site.ini", "[machine]\nbase = slurm\n[slurm]\npartition = small\n");
    write_file("study.ini", "[a]\n" SMALL "nodes = 2, 3\nranks = all\nrepeats = 5\n");
    RUN(4, LOCKSTEP, "bench", "study.ini", "--machine", "site.ini", "--dry-run");
    expect_message("it needs 3 nodes, and the queue of site allows 2");
    assert_int_equal(count_in_file("stdout", "--ntasks=4 "), 5);
    assert_int_equal(count_in_file("stdout", "#SBATCH --time=0:05:00"), 1);
    assert_int_equal(count_in_file("stdout", "#SBATCH --time=0:02:00"), 1);
    edit_file("site.ini", "small", "smal");
    RUN(2, LOCKSTEP, "bench", "study.ini", "--machine", "site.ini");
    expect_message("Slurm has no partition smal");
    write_file("site.ini", "[machine]\nbase = slurm\n[slurm]\noptions = --mem=1T\n");
    RUN(4, LOCKSTEP, "run", "tgv", "--machine", "site.ini");
    expect_message("Slurm refused the job");
}

static void ctrl_c_cancels_the_jobs(void **) {
    write_gated_study("");
    shell(4, START(BENCH) MARK_FIRST_LAUNCH("out") "kill -INT $!; wait $!");
    expect_in_file("out/report.html", "CANCELLED");
    shell(0, QUEUE_IS_EMPTY " && " RESUME);
    expect_in_file("stdout", "3 launches on 1 node");
}

static void jobs_outlive_a_killed_command_and_are_not_submitted_twice(void **) {
    write_gated_study("nodes = 2\n");
    shell(137, START(BENCH) MARK_FIRST_LAUNCH("out") "kill -9 $!; wait $!");
    shell(4, "SQUEUE_PARTITION=small \"$0\" " BENCH
             " >second & until grep -qs runs second; do sleep 0.1; done; kill -HUP $!; wait $!");
    expect_message("The jobs go on");
    expect_not_in_file("second", "Submitted");
    shell(0, "rm hold; until " QUEUE_IS_EMPTY
             "; do sleep 0.1; done; \"$0\" report out && \"$0\" " BENCH
             " && " FIRST_LAUNCH_IS_KEPT("out"));
    expect_in_file("stdout", "4 launches are complete, and 0 are left");
}

// The controller looks for jobs past their end twice a minute.
static void after_a_time_out_the_rest_get_another_job(void **) {
    write_gated_study("");
    shell(3,
          START(BENCH)
              MARK_FIRST_LAUNCH("out") "job=" THE_JOB "; scontrol update job=$job EndTime=now+1; "
                                       "while squeue --noheader --jobs=$job --states=running | "
                                       "grep -q .; do sleep 0.2; done; rm hold; wait $!");
    expect_in_file("out/report.html", "reached its time limit (TIMEOUT)");
    expect_in_file("stdout", "2 launches on 1 node");
    shell(0, "touch hold; " RESUME);
    expect_in_file("stdout", "1 launch on 1 node, for up to 10 min");
}

static void a_failed_node_is_named_and_the_study_resumes(void **) {
    write_gated_study("nodes = 2\n");
    shell(
        3,
        START(BENCH) MARK_FIRST_LAUNCH(
            "out") "node=$(scontrol show hostnames $(squeue --noheader --format=%N) | tail -n 1); "
                   "scontrol update node=$node state=down reason=test; wait $!");
    expect_in_file("out/report.html", "lost a node (NODE_FAIL)");
    shell(0, RESUME);
}

static void inside_an_allocation_launches_are_steps(void **) {
    write_file("study.ini", "[a]\n" SMALL "nodes = 1, 2, 3\nranks = all\n");
    shell(4, "salloc --nodes=2 --ntasks-per-node=2 sh -c '\"$0\" run tgv --machine slurm --ranks 2 "
             "--set mesh.cells=216 --set time.steps=2 "
             "--out one && \"$0\" " BENCH "' \"$0\"");
    assert_int_equal(count_in_file("stdout", "done in"), 2);
    expect_in_file("stdout", "this allocation on slurm allows 2");
    expect_in_file("one/launch.json", "srun --nodes=1 --ntasks=2");
    assert_false(file_exists("out", "slurm-jobs"));
}

static void a_lone_run_is_picked_up_and_checkpoints_on_request(void **) {
    shell(4, "run() { exec env --default-signal=INT \"$0\" run tgv --machine slurm --ranks 2 --set "
             "mesh.cells=216 --set "
             "time.end=1e9 --out out >$1; }; "
             "run first & until grep -qs step out/solver.log || ! kill -0 $!; do sleep 0.1; done; "
             "kill -9 $!; wait $!; "
             "run second & until grep -qs step second || ! kill -0 $!; do sleep 0.1; done; kill "
             "-INT $!; wait $!");
    expect_not_in_file("second", "Submitted");
    assert_true(file_exists("out", "checkpoint.h5"));
    RUN(0, LOCKSTEP, "run", "tgv", "--machine", "slurm", "--nodes", "3", "--set", "mesh.cells=216",
        "--set", "time.steps=2", "--out", "out", "--force");
    expect_in_file("stdout", "state hash");
    expect_in_file("out/run.json", "\"ranks\": 3");
}

int main(int count, char **arguments) {
    const char *settings = getenv("SLURM_CONF");
    if (!settings || strncmp(settings, "/tmp/slurm.", strlen("/tmp/slurm.")) != 0) {
        fputs("This takes nodes down, so it runs only under scripts/loopback-slurm.\n", stderr);
        return 77;
    }
    if (count > 1 || SANITIZED)
        cmocka_set_test_filter(count > 1 ? arguments[1] : "ctrl_c*");
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_sweep_over_nodes_keeps_to_the_limits_and_gives_equal_bits),
        SCRATCH_TEST(restarts_and_searches_go_through_the_queue),
        SCRATCH_TEST(test_force_checks_input_through_the_queue),
        SCRATCH_TEST(the_partition_gives_its_limits),
        SCRATCH_TEST(ctrl_c_cancels_the_jobs),
        SCRATCH_TEST(jobs_outlive_a_killed_command_and_are_not_submitted_twice),
        SCRATCH_TEST(inside_an_allocation_launches_are_steps),
        SCRATCH_TEST(a_lone_run_is_picked_up_and_checkpoints_on_request),
        SCRATCH_TEST(after_a_time_out_the_rest_get_another_job),
        SCRATCH_TEST(a_failed_node_is_named_and_the_study_resumes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
