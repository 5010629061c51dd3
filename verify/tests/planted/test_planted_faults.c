// Each planted fault is found where it was planted.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/trace/dump.h"
#include "solver/trace/names.h"
#include "verify/system/files.h"
#include "verify/tests/planted/support.h"

static double listed_number(const json_t *finding, const char *list, size_t index) {
    return json_number_value(json_array_get(json_object_get(finding, list), index));
}

static void expect_one_ulp(const json_t *finding, const char *variable) {
    assert_string_equal(record_text(finding, "variable"), variable);
    expect_number(finding, "ulp", 1);
    assert_true(found_value(finding, SIDE_B) == nextafter(found_value(finding, SIDE_A), INFINITY));
}

static void one_ulp_in_each_kernel(void **) {
    static const struct {
        const char *kernel;
        int step, stage, cell, side, entry, ranks;
        const char *variable;
        double x, y;
    } FAULTS[] = {
        {"reconstruction", 2, 3, 60, -1, 18, 1, "energy, constant term", 1.025, 0.075},
        {"flux", 2, 4, 60, 1, 1, 2, "momentum_x", 1.05, 0.075},
        {"boundary", 1, 1, 20, 0, 2, 1, "momentum_y", 1.025, 0},
        {"update", 3, 2, 100, -1, 3, 1, "energy", 1.025, 0.125},
    };
    write_file("case.ini", TUBE);
    SOLVE("a", .solver = "aos-cpu");
    for (size_t at = 0; at < COUNT_OF(FAULTS); at++) {
        char *fault = format_text("ulp kernel=%s step=%d stage=%d cell=%d side=%d entry=%d",
                                  FAULTS[at].kernel, FAULTS[at].step, FAULTS[at].stage,
                                  FAULTS[at].cell, abs(FAULTS[at].side), FAULTS[at].entry);
        plant(fault);
        free(fault);
        SOLVE("b", .build = "planted", .ranks = FAULTS[at].ranks);
        json_t *finding = diff(1, "located", nullptr);
        expect_moment(finding, FAULTS[at].step, FAULTS[at].stage, FAULTS[at].kernel);
        expect_number(finding, "cell", FAULTS[at].cell);
        if (FAULTS[at].side >= 0)
            expect_number(finding, "side", FAULTS[at].side);
        expect_one_ulp(finding, FAULTS[at].variable);
        expect_number(finding, "differing_values", 1);
        assert_true(fabs(listed_number(finding, "position", 0) - FAULTS[at].x) < 1e-12);
        assert_true(fabs(listed_number(finding, "position", 1) - FAULTS[at].y) < 1e-12);
        assert_true(names_difference(finding, "variant") && !names_difference(finding, "compiler"));
        json_decref(finding);
    }
    expect_in_file("stdout", "step 3, stage 2, update, cell 100, energy, by 1 ULP");
    expect_in_file("stdout", "0 of 199 other cells");
    expect_in_file("found/mismatch.html", "cell 100, at (1.025, 0.125, 0)");
    assert_false(file_exists("found/reruns/values-b", DUMPS_FOLDER));
    RUN(0, VTK_PYTHON, "-I", DIFFERENCE_CHECKER, "found/difference.vtu", "100", "1.025", "0.125");
}

static void one_ulp_in_the_time_step_and_outside_the_kernels(void **) {
    write_file("case.ini", TUBE);
    SOLVE("a", .ranks = 1);
    plant("ulp kernel=time_step step=2");
    SOLVE("b", .build = "planted");
    json_t *finding = diff(1, "located", nullptr);
    expect_moment(finding, 2, 0, "time_step");
    expect_one_ulp(finding, "stable_step");
    json_decref(finding);

    plant("ulp kernel=state step=1 cell=7");
    SOLVE("b", .build = "planted");
    finding = diff(1, "located", nullptr);
    assert_null(json_object_get(finding, "kernel"));
    expect_number(finding, "step", 1);
    expect_number(finding, "cell", 7);
    expect_one_ulp(finding, "density");
    expect_in_file("stdout", "changed outside them");
    json_decref(finding);
}

// Opens the dumps that two runs left, and holds the finding against the first value that differs
// in those of their cells that `from` leaves.
static void expect_first_of_dumps(const json_t *finding, const char *a, const char *b,
                                  size_t from) {
    Dump pair[SIDES];
    assert_true(dumps_open((const char *[]){a, b}, KERNEL_DUMP, pair, &(Error){}));
    size_t width = (size_t)pair->width;
    size_t at = from * width;
    double values[SIDES] = {};
    for (; values[SIDE_A] == values[SIDE_B]; at++) {
        assert_true(at < pair->count * width);
        for (int side = 0; side < SIDES; side++)
            values[side] = dump_row(&pair[side], at / width)->values[at % width];
    }
    const DumpRow *row = dump_row(pair, --at / width);
    expect_number(finding, "cell", (double)row->cell);
    assert_string_equal(record_text(finding, "variable"), dump_entry_name(pair, (int)(at % width)));
    assert_true(found_value(finding, SIDE_A) == values[SIDE_A]);
    assert_true(found_value(finding, SIDE_B) == values[SIDE_B]);
    int64_t bits[SIDES];
    memcpy(bits, values, sizeof bits);
    assert_true((bits[SIDE_A] < 0) == (bits[SIDE_B] < 0));
    expect_number(finding, "ulp", (double)llabs(bits[SIDE_A] - bits[SIDE_B]));
    dumps_close(pair);
}

static void contraction_in_the_kernels(void **) {
#if !defined(__FMA__) && !defined(__aarch64__)
    skip();
#endif
    write_file("case.ini", VORTEX);
    SOLVE("a", .settings = "trace.step=1 trace.dump=2");
    SOLVE("b", .build = "contracted", .settings = "trace.step=1 trace.dump=2");
    json_t *finding = diff(1, "located", nullptr);
    expect_moment(finding, 1, 1, "reconstruction");
    expect_first_of_dumps(finding, "a", "b", 0);
    assert_true(names_difference(finding, "flags"));
    expect_in_file("stdout", "-ffp-contract=fast");
    json_decref(finding);
}

// The ghost must hold what a sound run has one stage earlier. `row` is that kernel's in stage 2.
static void expect_stale_ghost(const char *kernel, int row, const char *solver) {
    enum { ROWS_PER_STAGE = 6 };
    write_file("case.ini", VORTEX);
    char *now = format_text("trace.step=2 trace.dump=%d", row + ROWS_PER_STAGE);
    char *before = format_text("trace.step=2 trace.dump=%d", row);
    SOLVE("a", .build = "planted", .ranks = 1, .settings = now);
    SOLVE("before", .settings = before);
    SOLVE("b", .build = "planted", .solver = solver, .ranks = 2, .settings = "gpu.halos=staged");
    json_t *finding = diff(1, "located", nullptr);
    expect_moment(finding, 2, 3, kernel);
    expect_first_of_dumps(finding, "a", "before", (size_t)record_number(finding, "cell"));
    assert_true(json_is_true(json_array_get(json_object_get(finding, "copies"), SIDE_B)));
    assert_true(record_number(finding, "differing_places") > 1);
    assert_true(names_difference(finding, "ranks"));
    expect_in_file("stdout", "its copy, which differs from the owner's");
    json_decref(finding);
    free(now);
    free(before);
}

static void a_skipped_halo_update(void **) {
    plant("halo kernel=halo_averages step=2 stage=3");
    expect_stale_ghost("halo_averages", 7, "flat-cpu");
}

static void a_skipped_device_update(void **) {
    if (!HAS_EMULATED_DEVICE)
        skip();
    plant("device kernel=halo_polynomials step=2 stage=3");
    expect_stale_ghost("halo_polynomials", 9, "flat-gpu-emulated");
    SOLVE("b", .build = "planted", .ranks = 2); // the host has no device to leave behind
    json_decref(diff(0, "identical", nullptr));
}

// Ghosts of zeros ruin the first try. The second is sound, so only the history shows it.
static void a_fault_that_a_repeated_step_hides(void **) {
    write_file("case.ini", VORTEX);
    plant("halo kernel=halo_polynomials step=1 stage=1");
    SOLVE("a", .ranks = 1);
    SOLVE("b", .build = "planted", .ranks = 2);
    json_t *finding = diff(1, "located", nullptr);
    expect_moment(finding, 1, 1, "halo_polynomials");
    assert_true(found_value(finding, SIDE_B) == 0);
    expect_in_file("found/reruns/kernels-b/" KERNEL_HASHES_FILE, ",2,0,0,restore,");
    json_decref(finding);
}

static void timed_solvers_hold_no_fault(void **) {
    const char *search = "--regexp=LOCKSTEP_FAULT";
    RUN(0, "grep", "-q", search, PLANTED_SOLVER);
    RUN(1, "grep", "-rq", search, "-e", "__wrap_trace", BUILD_FOLDER "/libexec",
        BUILD_FOLDER "/bin");
    write_file("case.ini", TUBE);
    plant(nullptr);
    SOLVE("a", .build = "planted");
    plant("ulp kernel=update step=1 stage=5");
    SOLVE("b", .ranks = 1);
    json_decref(diff(0, "identical", nullptr));
    plant("slow kernel=reconstruction percent=10");
    SOLVE("b", .build = "planted");
    json_decref(diff(0, "identical", nullptr));
    plant("slow kernel=reconstrution");
    SOLVE("b", .build = "planted", .fails = true);
    expect_in_file("b/solver.log", "no kernel 'reconstrution'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(one_ulp_in_each_kernel),
        SCRATCH_TEST(one_ulp_in_the_time_step_and_outside_the_kernels),
        SCRATCH_TEST(contraction_in_the_kernels),
        SCRATCH_TEST(a_skipped_halo_update),
        SCRATCH_TEST(a_skipped_device_update),
        SCRATCH_TEST(a_fault_that_a_repeated_step_hides),
        SCRATCH_TEST(timed_solvers_hold_no_fault),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
