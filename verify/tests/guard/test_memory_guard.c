// The GPU variants keep host and device pointers apart: they run under the memory guard (guard.h),
// and give the CPU's bits. The test `acceptance` runs every scheme under it too.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/system/words.h"
#include "verify/tests/guard/exit_code.h"

static const char STRAY_ACCESS[] = GUARD_DIRECTORY "/stray_access";
static const char PRELOAD[] = "LD_PRELOAD=" GUARD_DIRECTORY "/libmemory_guard.so";
static const char *const GPU_VARIANTS[] = {"flat-gpu", "aos-gpu"};

static void expect_violation(const char *kind, const char *message) {
    print_message("%s\n", kind);
    RUN(GUARD_EXIT_CODE, "env", PRELOAD, STRAY_ACCESS, kind);
    expect_in_file("stderr", message);
}

static void correct_kernel_passes(void **) {
    RUN(0, "env", PRELOAD, "MEMORY_GUARD_LOG=guard.log", STRAY_ACCESS, "none");
    expect_in_file("guard.log", "1 0\n");
}

static void kernel_faults_on_host_memory(void **) {
    static const char *const KINDS[] = {"heap",   "heap-write", "resized",  "mapped",
                                        "pinned", "stack",      "constant", "variable"};
    for (size_t index = 0; index < COUNT_OF(KINDS); index++) {
        RUN(0, STRAY_ACCESS, KINDS[index]);
        expect_violation(KINDS[index], "a kernel accessed host memory");
    }
    expect_violation("freed", "a kernel accessed unallocated device memory");
    expect_violation("overrun", "a kernel accessed unallocated device memory");
}

static void host_faults_on_device_memory(void **) {
    static const char *const KINDS[] = {"device-read", "device-write"};
    for (size_t index = 0; index < COUNT_OF(KINDS); index++) {
        RUN(0, STRAY_ACCESS, KINDS[index]);
        expect_violation(KINDS[index], "host code accessed device memory");
    }
    expect_violation("copy-direction", "an operand of a copy is not in its device's memory");
}

// Runs `lockstep run` with `options`, which spaces separate, into a directory named after the
// variant. GPU variants run under the guard.
static void run_variant(int expected_code, const char *variant, const char *options) {
    bool is_gpu = strstr(variant, "gpu");
    Words arguments = {};
    if (is_gpu) {
        words_split(&arguments, "env MEMORY_GUARD_LOG=guard.log", " ");
        words_add(&arguments, PRELOAD);
    }
    words_add(&arguments, LOCKSTEP);
    char *command = format_text("run %s --threads 2 --force --out %s --variant %s %s", options,
                                variant, variant, is_gpu ? "--device emulated" : "");
    words_split(&arguments, command, " ");
    remove("guard.log");
    expect_exit(expected_code, (const char *const *)arguments.items);
    free(command);
    words_free(&arguments);
}

// Each rank has logged how many of its target regions had host memory protected and how many had
// not. Only the test for a device at start-up may be among the latter: it uses no pointer.
static void expect_guarded_ranks(size_t rank_count) {
    char *log = file_read(".", "guard.log");
    assert_non_null(log);
    char *cursor = log;
    for (size_t rank = 0; rank < rank_count; rank++) {
        assert_true(strtol(cursor, &cursor, 10) > 1);
        assert_in_range(strtol(cursor, &cursor, 10), 0, 1);
    }
    free(log);
}

static void expect_cpu_results(size_t rank_count, const char *options) {
    print_message("%s\n", options);
    char *all_options = format_text("%s --ranks %zu", options, rank_count);
    run_variant(0, "flat-cpu", all_options);
    for (size_t index = 0; index < COUNT_OF(GPU_VARIANTS); index++) {
        run_variant(0, GPU_VARIANTS[index], all_options);
        expect_guarded_ranks(rank_count);
        RUN(0, "diff", "--from-file=flat-cpu", "--recursive", "--exclude=*.json", "--exclude=*.log",
            "--exclude=*.h5", "--exclude=.*", GPU_VARIANTS[index]);
    }
    free(all_options);
}

// Every boundary condition, and everything that reads the flow on the device.
static void write_output_case(void) {
    write_file("case.ini", "%s",
               "[mesh]\nshape = hybrid\ndivisions = 4 4 4\njitter = 0.1\nperiodic = none\n"
               "[boundaries]\nxmin = supersonic-inflow\nxmax = outflow pressure 0.9\n"
               "ymin = symmetry\nymax = far-field\nzmin = wall\n"
               "zmax = wall temperature 1.1 velocity 1 0 0\n"
               "[flow]\ninitial = formula\nscalars = 1\n"
               "[initial]\ndensity = 1 + x / 20\nvelocity_x = 1\nvelocity_y = 0\nvelocity_z = 0\n"
               "pressure = pressure_ref\nscalar_1 = x / 7\n"
               "[scheme]\norder = 3\n[time]\nsteps = 3\n"
               "[output]\nfields = all\nfields_every = 2\nprobes = 1 2 3, 4 4 4\n"
               "average_from_step = 0\ncell_table = yes\n"
               "line_start = 1 1 1\nline_end = 5 4 3\nline_points = 5\n");
}

static void schemes_run_under_the_guard(void **) {
    expect_cpu_results(1, "ball --set time.steps=2 --set scheme.order=4");
    expect_cpu_results(1, "ball --set time.steps=2 --set scheme.order=2 --set time.stepping=local");
    expect_cpu_results(2, "ball --set time.steps=2 --set scheme.reconstruction=mood");
    expect_cpu_results(1, "double-mach --set mesh.cells=200 --set time.steps=2");
}

static void output_and_restart_run_under_the_guard(void **) {
    write_output_case();
    expect_cpu_results(2, "case.ini --set checkpoint.every=2 --set checkpoint.final=no");
    RUN(0, "mv", "aos-gpu", "first");
    expect_cpu_results(1, "case.ini --restart first/checkpoint.h5 --set time.steps=4");
    assert_true(file_exists("flat-gpu", "probes.csv") && file_exists("flat-gpu", "line.csv"));
}

static void tracing_and_instruments_run_under_the_guard(void **) {
    run_variant(0, "flat-gpu",
                "ball --ranks 1 --set time.steps=2 --set trace.step=2 --set trace.dump=2 "
                "--set trace.states_every=1 --set instruments.timeline=yes");
    expect_guarded_ranks(1);
    assert_true(file_exists("flat-gpu/dumps", "kernel.dump"));
}

static void direct_halos_need_gpu_aware_mpi(void **) {
    const char *options = "ball --set time.steps=2 --set gpu.halos=direct";
    setenv("MEMORY_GUARD_GPU_AWARE_MPI", "1", true);
    expect_cpu_results(2, options);
    unsetenv("MEMORY_GUARD_GPU_AWARE_MPI");

    // A negative control in the solver itself.
    char *all_options = format_text("%s --ranks 2", options);
    run_variant(3, "flat-gpu", all_options);
    expect_in_file("flat-gpu/solver.log", "host code accessed device memory");
    free(all_options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(correct_kernel_passes),
        SCRATCH_TEST(kernel_faults_on_host_memory),
        SCRATCH_TEST(host_faults_on_device_memory),
        SCRATCH_TEST(schemes_run_under_the_guard),
        SCRATCH_TEST(output_and_restart_run_under_the_guard),
        SCRATCH_TEST(tracing_and_instruments_run_under_the_guard),
        SCRATCH_TEST(direct_halos_need_gpu_aware_mpi),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
