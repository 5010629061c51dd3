// The shipped machine profiles, the paper's study, and the model of memory.
#include "verify/tests/harness/support.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "verify/system/files.h"

#define LUMI_MASKS                                                                                 \
    "mask_cpu:0xfe000000000000,0xfe00000000000000,0xfe0000,0xfe000000,0xfe,0xfe00,0xfe00000000,"   \
    "0xfe0000000000 "
#define COPY "copy/bin/lockstep"

// A dry run only needs the solvers' files to be there, whichever GPUs this build is for.
static void make_copy(void) {
    const char *script =
        "mkdir -p copy/libexec/lockstep && cp -R \"$0/bin\" \"$0/share\" copy && cd "
        "copy/libexec/lockstep && "
        "for name in aos-cpu flat-cpu flat-scalar flat-gpu-emulated flat-gpu-gfx90a "
        "flat-gpu-sm_80; do touch solver-$name; done";
    RUN(0, "sh", "-c", script, BUILD_FOLDER);
}

static void the_paper_fits_all_three_machines(void **) {
    enum { LAUNCHES_OF_A_VARIANT = 3 * (5 * 5 + 3) };
    static const char *const MACHINES[][3] = {
        {"perlmutter", "solver-flat-gpu-sm_80", "--constraint=gpu"},
        {"frontier", "solver-flat-gpu-gfx90a", "module load craype-accel-amd-gfx90a rocm"},
        {"lumi-g", "solver-flat-gpu-gfx90a", "--partition=standard-g"}};
    make_copy();
    for (size_t at = 0; at < COUNT_OF(MACHINES); at++) {
        RUN(0, COPY, "bench", "paper", "--machine", MACHINES[at][0], "--dry-run");
        assert_int_equal(count_in_file("stdout", MACHINES[at][1]), LAUNCHES_OF_A_VARIANT);
        assert_int_equal(count_in_file("stdout", "MPICH_GPU_SUPPORT_ENABLED=1"),
                         LAUNCHES_OF_A_VARIANT);
        assert_int_equal(count_in_file("stdout", "instruments.ceilings=yes"),
                         4 * LAUNCHES_OF_A_VARIANT / 3);
        expect_in_file("stdout", MACHINES[at][2]);
        expect_in_file("stdout", "#SBATCH --nodes=16\n");
        expect_not_in_file("stdout", "emulated");
        RUN(0, "sh", "-c", "\"$0\" bench paper --machine \"$1\" --dry-run | tee scripts | bash -n",
            COPY, MACHINES[at][0]);
    }
    assert_true(count_in_file("scripts", "--cpus-per-task=7 --cpu-bind=" LUMI_MASKS) >=
                LAUNCHES_OF_A_VARIANT);
    assert_false(file_exists(".", "runs"));
}

static void test_cray_solver_needs_transfer_library(void **) {
    const char *solver_path = "copy/libexec/lockstep/solver-flat-gpu-gfx90a";
    make_copy();
    write_file("study.ini", "[a]\ncase = tgv\nvariants = flat-gpu\n");
    write_file("staged.ini",
               "[machine]\nbase = frontier\n[environment gpu]\nMPICH_GPU_SUPPORT_ENABLED = 0\n");
    write_file(solver_path, "libmpi_cray.so.12");
    RUN(4, COPY, "bench", "study.ini", "--machine", "frontier", "--dry-run");
    expect_message("without libmpi_gtl_");
    RUN(0, COPY, "bench", "study.ini", "--machine", "staged.ini", "--dry-run");
    write_file(solver_path, "libmpi_cray.so.12 libmpi_gtl_hsa.so.0");
    RUN(0, COPY, "bench", "study.ini", "--machine", "frontier", "--dry-run");
}

static void what_cannot_fit_is_refused(void **) {
    static const char *const CASES[][2] = {
        {"ranks = 8\nthreads = 8", "do not fit the 56 usable cores"},
        {"nodes = 1025", "it needs 1025 nodes, and the queue of lumi-g allows 1024"},
        {"ranks = 8\nmesh.cells = 1e8", "on each node, and node.memory is 515 GB"},
        {"variants = flat-gpu\nmesh.cells = 1e7", "on each GPU, and node.gpu_memory is 64 GB"},
        {"variants = flat-gpu\ndevice = emulated", "never uses the emulated device"},
        {"time.end = none\ntime.steps = 1e9", "and a job may take 48 h"}};
    make_copy();
    for (size_t at = 0; at < COUNT_OF(CASES); at++) {
        write_file("study.ini", "[a]\ncase = tgv\n%s\n", CASES[at][0]);
        RUN(4, COPY, "bench", "study.ini", "--machine", "lumi-g", "--dry-run");
        expect_message(CASES[at][1]);
        expect_not_in_file("stdout", "#SBATCH");
    }
}

static void a_profile_amends_its_base(void **) {
    write_file("far.ini", "[machine]\nbase = lumi-g\n[slurm]\noptions = --clusters=other\n");
    RUN(2, LOCKSTEP, "run", "tgv", "--machine", "far.ini", "--dry-run");
    expect_message("far.ini:4: slurm.options names a cluster");
    write_file(
        "mine.ini",
        "[machine]\nbase = lumi-g\n[slurm]\naccount = p 1\nmax_time = 5 min\n[node]\nwithheld =\n"
        "[environment flat-cpu]\nMPICH_GPU_SUPPORT_ENABLED = 7\n[preamble]\nstack = ulimit -s "
        "unlimited\n");
    write_file("study.ini", "[a]\n" TINY_PROBLEM "ranks = 8, 3\nthreads = 8\nrepeats = 3\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--machine", "mine.ini", "--dry-run");
    assert_int_equal(count_in_file("stdout", "#SBATCH --account='p 1'\n"),
                     2); // four launches fill a job
    assert_int_equal(count_in_file("stdout", "--cpus-per-task=8 "), 3);
    assert_int_equal(count_in_file("stdout", "--cpus-per-task"), 3); // three ranks leave cores over
    assert_int_equal(count_in_file("stdout", "MPICH_GPU_SUPPORT_ENABLED=7"), 6);
    expect_in_file("stdout", "ulimit -s unlimited");
    edit_file("mine.ini", "5 min", "5 fortnights");
    RUN(2, LOCKSTEP, "run", "tgv", "--machine", "mine.ini");
    expect_message("mine.ini:5: slurm.max_time must be a time");
}

static void weak_scaling_grows_the_mesh(void **) {
    write_file("study.ini", "[a]\ncase = tgv\nscaling = weak\nmesh.cells = 1000\nnodes = 2, 4, "
                            "16\nranks = auto\nvariants = aos-cpu, flat-cpu\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--machine", "lumi-g", "--dry-run");
    assert_int_equal(count_in_file("stdout", "mesh.cells=1000 "), 2);
    assert_int_equal(count_in_file("stdout", "mesh.cells=8000 "), 2);
    assert_int_equal(count_in_file("stdout", "--ntasks=128 "), 2);
    write_file("study.ini", "[a]\n" TINY_PROBLEM "scaling = weak\n");
    RUN(2, LOCKSTEP, "bench", "study.ini", "--dry-run");
    expect_message("weak scaling grows mesh.cells");
}

// Like Open MPI 5's at its worst, it ignores SIGTERM and leaves its dead rank unreaped.
static void a_launcher_that_hangs_is_ended(void **) {
    write_file("stuck.sh", "trap '' TERM\nsleep 1 &\nexec sleep 120\n");
    write_file("stuck.ini", "[launcher]\ncommand = sh stuck.sh -n {ranks}\n");
    RUN(3, LOCKSTEP, "run", "tgv", "--ranks", "2", "--machine", "stuck.ini");
    expect_message("the launcher hung after its ranks had ended");
}

int main(void) {
    unsetenv("SLURM_JOB_ID"); // the scripts of a login node, even if the tests run in a job
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_paper_fits_all_three_machines),
        SCRATCH_TEST(test_cray_solver_needs_transfer_library),
        SCRATCH_TEST(what_cannot_fit_is_refused),
        SCRATCH_TEST(a_profile_amends_its_base),
        SCRATCH_TEST(a_launcher_that_hangs_is_ended),
        SCRATCH_TEST(weak_scaling_grows_the_mesh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
