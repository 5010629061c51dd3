// `lockstep predict`, as users type it. No check depends on how long a run took.
#include <glob.h>
#include <math.h>
#include <string.h>

#include "verify/system/files.h"
#include "verify/tests/prediction/prediction_file.h"

// One process makes all cuts, which saves starting many.
#define PREDICT(code, ...)                                                                         \
    RUN(code, LOCKSTEP, "predict", "out", "--set", "model.most_processes=1", __VA_ARGS__)

static void measure(const char *setting) {
    const char *size = strstr(setting, "mesh.file=") ? setting : "mesh.cells=1000";
    RUN(0, LOCKSTEP, "run", "tgv", "--set", size, "--set", "scheme.order=3", "--set",
        "time.steps=3", "--set", "output.fields=none", "--set", setting, "--out", "out");
}

// Gives the run a known ceiling, or none.
static void set_ceiling(double bandwidth) {
    json_t *run = json_load_file("out/run.json", 0, nullptr);
    json_object_set_new(run, "ceilings", json_pack("{sf}", "bandwidth", bandwidth));
    assert_int_equal(json_dump_file(run, "out/run.json", 0), 0);
    json_decref(run);
}

static void expect_within(double found, double expected, double share) {
    if (!(fabs(found / expected - 1) <= share))
        fail_msg("%g is not within %g of %g", found, share, expected);
}

// Gives the study's two launches these times, and instruments that take `cost` seconds a step.
static void set_times(double first, double second, double cost) {
    glob_t runs;
    assert_int_equal(glob("out/launches/*/run.json", 0, nullptr, &runs), 0);
    for (size_t at = 0; at < runs.gl_pathc; at++) {
        json_t *run = json_load_file(runs.gl_pathv[at], 0, nullptr);
        json_object_update_new(run, json_pack("{sf s{si sf}}", "seconds_per_step",
                                              at ? second : first, "instrumentation",
                                              "calls_per_step", 1, "seconds_per_call", cost));
        json_dump_file(run, runs.gl_pathv[at], 0);
        json_decref(run);
    }
    globfree(&runs);
}

static void expect_warnings_of_doubtful_times(void) {
    set_times(1, 1.05, 0.005);
    PREDICT(0, "--nodes", "1");
    expect_not_in_file("stdout", "launches differ by");
    expect_not_in_file("stdout", "instruments took over");
    set_times(1, 1.5, 0.02);
    PREDICT(0, "--nodes", "1");
    expect_in_file("stdout", "launches differ by 50%");
    expect_in_file("stdout", "instruments took over 1%");
}

static void a_study_gains_a_labelled_prediction(void **) {
    write_file("study.ini", "[small]\n" TINY_PROBLEM "repeats = 2\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--out", "out");
    expect_not_in_file("out/report.html", "Kernel costs are those of");
    PREDICT(0, "--nodes", "1-16,3");
    expect_in_file("stdout", "PREDICTED AGAINST MEASURED");
    expect_in_file("stdout", "From 8 nodes on, a rank would have fewer than 16 cells");
    expect_in_file("out/report.html", "Kernel costs are those of");
    json_t *points = predicted_points("sweep", "flat-cpu", 0);
    assert_int_equal(json_array_size(points), 4);
    assert_int_equal(figure(points, 2, "nodes"), 3);
    // The run that the costs come from is given back, less its time in MPI.
    json_t *check = predicted_points("check", "flat-cpu", 0);
    assert_true(figure(points, 0, "seconds_per_step") <=
                figure(check, 0, "measured_seconds_per_step"));
    assert_true(figure(points, 0, "efficiency") == 1 && figure(points, 3, "efficiency") < 1);
    json_decref(check);
    json_decref(points);
    expect_warnings_of_doubtful_times();
}

static double measured_kernel_seconds(void) {
    json_t *run = json_load_file("out/run.json", 0, nullptr);
    const json_t *kernels = json_object_get(run, "kernels");
    const char *const names[] = {"reconstruction", "flux", "update"};
    double sum = 0;
    for (size_t at = 0; at < 3; at++)
        sum += record_number(json_object_get(kernels, names[at]), "seconds_per_step");
    json_decref(run);
    return sum;
}

static void costs_are_carried_by_bandwidth(void **) {
    measure("mesh.shape=hex");
    write_file("big.ini", "[node]\ncores = 1\nmemory = 1e5\nmemory_bandwidth = 4e10\n"
                          "[network]\nlatency = 1e-6\nbandwidth = 1e10\n");
    set_ceiling(1e10);
    PREDICT(0, "--machine", "big.ini", "--nodes", "1,2");
    expect_in_file("stdout", "ceiling of 10 GB/s, and the profile gives it 40 GB/s");
    expect_in_file("stdout", "DOES NOT FIT");
    json_t *points = predicted_points("sweep", "flat-cpu", 0);
    expect_within(figure(points, 0, "seconds_per_step"), measured_kernel_seconds() / 4, 1e-9);
    expect_within(figure(points, 1, "all_reduce_seconds"), 1e-6, 1e-9);
    json_decref(points);

    set_ceiling(0);
    PREDICT(0, "--machine", "big.ini", "--nodes", "1");
    expect_in_file("stdout", "taken to be as fast, since the run measured no ceiling");
}

static void flat_cpu_stands_in_for_a_gpu(void **) {
    measure("mesh.shape=hex");
    set_ceiling(1e10);
    PREDICT(0, "--machine", "lumi-g", "--nodes", "1,2");
    expect_in_file("stdout", "No GPU was measured");
    json_t *points = predicted_points("sweep", "flat-gpu", 0);
    assert_int_equal(figure(points, 1, "ranks"), 16);
    assert_true(figure(points, 1, "launch_seconds") > 0);
    json_decref(points);
}

static void extrapolation_is_marked_and_near_the_real_partition(void **) {
    measure("mesh.shape=hex");
    PREDICT(0, "--nodes", "128", "--set", "mesh.cells=8000");
    json_t *real = predicted_points("sweep", "flat-cpu", 0);
    PREDICT(0, "--nodes", "2,128", "--set", "mesh.cells=8000", "--set", "model.most_cells=4096");
    expect_in_file("stdout", "extrapolated from 66 parts of 62 cells, of the same size");
    expect_in_file("stdout", "extrapolated from 2 parts of 2048 cells, scaled 1.95 times");
    json_t *points = predicted_points("sweep", "flat-cpu", 0);
    assert_true(figure(points, 1, "extrapolated") == 1 && figure(real, 0, "extrapolated") == 0);
    assert_int_equal(figure(points, 1, "cells"), 8000);
    expect_within(figure(points, 1, "halo_bytes_per_step"), figure(real, 0, "halo_bytes_per_step"),
                  0.05);
    expect_within(figure(points, 1, "kernel_seconds"), figure(real, 0, "kernel_seconds"), 0.05);
    json_decref(points);
    json_decref(real);
}

static void a_mesh_file_may_move_but_not_change(void **) {
    RUN(0, LOCKSTEP, "mesh", "make", "box.h5", "--set", "mesh.cells=512");
    measure("mesh.file=box.h5");
    assert_int_equal(rename("box.h5", "moved.h5"), 0);
    PREDICT(2, "--nodes", "2");
    expect_message("box.h5 cannot be opened");
    PREDICT(4, "--set", "mesh.file=moved.h5", "--set", "model.most_cells=100");
    expect_message("the mesh file has 512 cells");
    RUN(0, LOCKSTEP, "mesh", "make", "box.h5", "--set", "mesh.cells=216");
    PREDICT(2, "--nodes", "2");
    expect_message("no longer the one that was measured");
    assert_false(file_exists("out", "prediction.json"));
    assert_int_equal(remove("box.h5"), 0);
    PREDICT(0, "--nodes", "1024", "--set", "mesh.file=moved.h5", "--set", "mesh.cells=1e9");
    expect_in_file("stdout", "extrapolated from 32 parts of 16 cells");
}

static void bad_input_is_named(void **) {
    PREDICT(2, "--nodes", "1");
    expect_message("holds neither study.json nor run.json");
    const char *const lists[] = {"0", "1025", "4-2", "two", "1.5", "1-"};
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) {
        PREDICT(2, "--nodes", lists[at]);
        expect_message("--nodes must be counts from 1 to 1024");
    }
    PREDICT(2, "--set", "scheme.order=5");
    expect_message("can change only the mesh");
    PREDICT(2, "--set", "mesh.cells=many");
    expect_message("mesh.cells must be");
    PREDICT(2, "--set", "network.latncy=1e-6");
    expect_message("did you mean 'network.latency'");
    measure("time.steps=0");
    PREDICT(4, "--nodes", "1");
    expect_message("holds no timed run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_study_gains_a_labelled_prediction),
        SCRATCH_TEST(costs_are_carried_by_bandwidth),
        SCRATCH_TEST(flat_cpu_stands_in_for_a_gpu),
        SCRATCH_TEST(extrapolation_is_marked_and_near_the_real_partition),
        SCRATCH_TEST(a_mesh_file_may_move_but_not_change),
        SCRATCH_TEST(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
