// The instruments, through the solver executables and the records that they write.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"
#include "verify/tests/harness/support.h"

#define SOLVER(name) BUILD_FOLDER "/libexec/lockstep/solver-" name
#define NEW_ROCTX RECORDERS "/rocprofiler-sdk-roctx/librocprofiler-sdk-roctx.so"
#define OLD_ROCTX RECORDERS "/roctx64/libroctx64.so"
#define ON_CASE "--force", "case.ini", "."
#define ALL_INSTRUMENTS                                                                            \
    "instruments.counters=perf::TASK-CLOCK", "instruments.timeline=yes", "instruments.ceilings=yes"

static const char FLAT[] = SOLVER("flat-cpu");
static const char *const KERNELS[] = {"reconstruction", "flux",      "update",
                                      "boundary",       "halo_pack", "halo_wait"};

// 4 x 4 x 6 bricks between two walls.
static int enter_case(void **state) {
    if (enter_scratch(state) != 0)
        return -1;
    write_file("case.ini", "[mesh]\ndivisions = 4 4 6\nperiodic = xy\n[flow]\nmach = 0.3\n"
                           "[boundaries]\nzmin = slip-wall\nzmax = slip-wall\n"
                           "[scheme]\norder = 3\n[time]\nsteps = 4\n");
    return 0;
}
#define CASE_TEST(test) cmocka_unit_test_setup_teardown(test, enter_case, leave_scratch)

static json_t *read_run(void) {
    Error error = {};
    json_t *run = record_read(".", &RUN_RECORD, &error);
    assert_non_null(run);
    return run;
}

static json_t *member(const json_t *object, const char *name, const char *inner) {
    json_t *found = json_object_get(json_object_get(object, name), inner);
    if (!found)
        fail_msg("no %s.%s", name, inner);
    return found;
}

// Each push is followed by its pop, and every kernel has some. Removes the log.
static void expect_ranges(const char *log) {
    char *text = file_read(".", log);
    assert_non_null(text);
    bool open = false;
    for (char *rest = text; *rest; open = !open)
        assert_int_equal(strsep(&rest, "\n")[0], open ? '-' : '+');
    assert_false(open);
    free(text);
    for (size_t at = 0; at < COUNT_OF(KERNELS); at++) {
        char *line = format_text("+%s\n", KERNELS[at]);
        expect_in_file(log, line);
        free(line);
    }
    remove(log);
}

static void roctx_is_found_in_each_place(void **) {
    const char *both = "LD_LIBRARY_PATH=" RECORDERS "/roctx64:" RECORDERS "/rocprofiler-sdk-roctx";
    const struct {
        const char *environment, *library;
    } places[] = {
        {both, NEW_ROCTX},
        {"LD_LIBRARY_PATH=" RECORDERS "/roctx64", OLD_ROCTX},
        {"LOCKSTEP_ROCTX_LIBRARY=" OLD_ROCTX, OLD_ROCTX},
#if !SANITIZED // ASan's library has to come first
        {"LD_PRELOAD=" OLD_ROCTX, OLD_ROCTX},
#endif
    };
    for (size_t at = 0; at < COUNT_OF(places); at++) {
        RUN(0, "env", both, places[at].environment, FLAT, ON_CASE, "instruments.markers=yes");
        expect_ranges("roctx.log");
        expect_in_file("run.json", places[at].library);
    }
    RUN(0, "env", both, FLAT, ON_CASE);
    assert_false(file_exists(".", "roctx.log"));
    expect_in_file("run.json", "no roctx library is loaded");
}

static void nvtx_goes_to_the_injected_tool(void **) {
    const char *tool = "NVTX_INJECTION64_PATH=" OLD_ROCTX;
    RUN(0, "env", tool, FLAT, ON_CASE);
    assert_int_equal(count_in_file("nvtx.log", "+reconstruction\n"), 4 * 5); // steps and stages
    expect_ranges("nvtx.log");
    RUN(3, "env", tool, FLAT, ON_CASE, "time.cfl=1000");
    expect_ranges("nvtx.log");
    RUN(0, "env", "NVTX_INJECTION64_PATH=./missing.so", FLAT, ON_CASE);
    expect_in_file("run.json", "\"unavailable\": \"NVTX_INJECTION64_PATH: ./missing.so");
    RUN(0, "env", tool, FLAT, ON_CASE, "instruments.markers=no");
    assert_false(file_exists(".", "nvtx.log"));
}

static void the_recorder_agrees_with_nvidias_header(void **) {
#ifdef NVTX_CLIENT
    const char *tool = "NVTX_INJECTION64_PATH=" OLD_ROCTX;
    RUN(0, "env", tool, NVTX_CLIENT);
    expect_in_file("nvtx.log", "+reference\n-\n");
#else
    skip();
#endif
}

static void expect_time_of_each_thread(const json_t *clock) {
    const json_t *ranks = json_object_get(clock, "per_thread");
    assert_int_equal(json_array_size(ranks), 2);
    double sum = 0;
    for (size_t rank = 0; rank < 2; rank++) {
        const json_t *threads = json_array_get(ranks, rank);
        assert_int_equal(json_array_size(threads), 2);
        for (size_t thread = 0; thread < 2; thread++) {
            assert_true(json_number_value(json_array_get(threads, thread)) > 0);
            sum += json_number_value(json_array_get(threads, thread));
        }
    }
    assert_true(fabs(record_number(clock, "per_step") / sum - 1) < 1e-12);
}

static void counters_count_or_say_why_not(void **) {
    const char *events =
        "instruments.counters=NO_SUCH_EVENT PAPI_TOT_CYC  perf::TASK-CLOCK perf::TASK-CLOCK";
    RUN(0, MPIEXEC, "-n", "2", FLAT, ON_CASE, events);
    const char *preload = "LD_PRELOAD=" RECORDERS "/libany_processor.so";
    const char *sanitizer = "ASAN_OPTIONS=fast_unwind_on_malloc=0:verify_asan_link_order=0";
    if (count_in_file("run.json", "no default PMU") > 0)
        RUN(0, MPIEXEC, "-n", "2", "env", preload, sanitizer, FLAT, ON_CASE, events);
    json_t *run = read_run();
    const json_t *kernel = member(run, "kernels", "reconstruction");
    assert_int_equal(json_object_size(json_object_get(kernel, "counters")), 3);
    const json_t *unknown = member(kernel, "counters", "NO_SUCH_EVENT");
    assert_true(*record_text(unknown, "unavailable") && !json_object_get(unknown, "per_step"));
    const json_t *cycles = member(kernel, "counters", "PAPI_TOT_CYC");
    assert_true(*record_text(cycles, "unavailable") || record_number(cycles, "per_step") > 0);

    const json_t *clock = member(kernel, "counters", "perf::TASK-CLOCK");
    const char *reason = record_text(clock, "unavailable");
    bool impossible = !HAS_PAPI || strstr(reason, "ermission") || strstr(reason, "paranoid");
    if (impossible)
        print_message("no software events: %s\n", reason);
    else
        expect_time_of_each_thread(clock);
    json_decref(run);
    if (impossible)
        skip();
}

// Every rank has each kernel, and no range starts before the last one has ended.
static void expect_timeline(int ranks) {
    json_t *trace = json_load_file("timeline.json", 0, nullptr);
    const json_t *events = json_object_get(trace, "traceEvents");
    int named = 0;
    double end = 0;
    for (size_t at = 0; at < json_array_size(events); at++) {
        const json_t *event = json_array_get(events, at);
        if (strcmp(record_text(event, "ph"), "M") == 0) {
            named++;
            end = 0;
            continue;
        }
        assert_int_equal(record_number(event, "pid"), named);
        assert_true(record_number(event, "ts") > end - 1e-4 && record_number(event, "dur") >= 0);
        end = record_number(event, "ts") + record_number(event, "dur");
    }
    assert_int_equal(named, ranks);
    json_decref(trace);
    for (size_t at = 0; at < COUNT_OF(KERNELS); at++)
        expect_in_file("timeline.json", KERNELS[at]);
}

static void expect_ceilings(const json_t *run) {
    const json_t *ceilings = json_object_get(run, "ceilings");
    double read = record_number(ceilings, "read_bandwidth");
    double copy = record_number(ceilings, "copy_bandwidth");
    assert_true(read > 0 && copy > 0 && record_number(ceilings, "peak_flops") > 0);
    assert_true(record_number(ceilings, "bandwidth") == fmax(read, copy));
    assert_true(record_number(ceilings, "array_bytes") >= 256 << 20);
}

static void expect_equal(const json_t *first, const json_t *second, const char *name) {
    if (!json_equal(json_object_get(first, name), json_object_get(second, name)))
        fail_msg("%s differs", name);
}

static void instruments_change_no_bit_and_variants_no_model(void **) {
    RUN(0, FLAT, ON_CASE, "mesh.shape=hybrid");
    json_t *plain = read_run();
    assert_false(file_exists(".", "timeline.json") || json_object_get(plain, "ceilings"));
    assert_int_equal(rename("history.csv", "plain.csv"), 0);
    const char *const solvers[] = {FLAT, HAS_EMULATED_DEVICE ? SOLVER("flat-gpu-emulated")
                                                             : SOLVER("aos-cpu")};
    const char *const markers[] = {"NVTX_INJECTION64_PATH=" OLD_ROCTX,
                                   "LOCKSTEP_ROCTX_LIBRARY=" NEW_ROCTX};
    for (size_t at = 0; at < COUNT_OF(solvers); at++) {
        RUN(0, "env", markers[0], markers[1], solvers[at], ON_CASE, "mesh.shape=hybrid",
            ALL_INSTRUMENTS);
        json_t *run = read_run();
        expect_equal(plain, run, "state_hash");
        expect_equal(plain, run, "settings");
        RUN(0, "cmp", "history.csv", "plain.csv");
        for (size_t kernel = 0; kernel < COUNT_OF(KERNELS); kernel++) {
            const json_t *model = member(plain, "kernels", KERNELS[kernel]);
            expect_equal(model, member(run, "kernels", KERNELS[kernel]), "flops_per_step");
            expect_equal(model, member(run, "kernels", KERNELS[kernel]), "bytes_per_step");
        }
        expect_ranges("roctx.log");
        expect_timeline(1);
        expect_ceilings(run);
        json_decref(run);
    }
    json_decref(plain);
}

static double sum_of(const json_t *list) {
    double sum = 0;
    for (size_t at = 0; at < json_array_size(list); at++)
        sum += json_number_value(json_array_get(list, at));
    return sum;
}

static void sizes_and_traffic_are_counted(void **) {
    RUN(0, MPIEXEC, "-n", "2", FLAT, ON_CASE, ALL_INSTRUMENTS);
    json_t *run = read_run();
    enum { CELLS = 4 * 4 * 6, WALL_FACES = 2 * 4 * 4, FACES = 3 * CELLS + WALL_FACES / 2 };
    assert_int_equal(record_number(run, "nodes"), 1);
    assert_int_equal(record_number(run, "faces"), FACES);
    assert_int_equal(record_number(run, "unknowns"), CELLS * 10);
    assert_int_equal(record_number(run, "quadrature_points"), FACES * 4);
    assert_int_equal(sum_of(json_object_get(run, "cells_per_rank")), CELLS);
    // In each of five stages, each rank sends the other its averages and its polynomials.
    assert_int_equal(sum_of(member(run, "halo", "messages_per_step")), 5 * 2 * 2);
    // What is sent is read and written twice, once at each end; indices add at most 5 %.
    double packed = record_number(member(run, "kernels", "halo_pack"), "bytes_per_step");
    double sent = sum_of(member(run, "halo", "bytes_per_step"));
    assert_in_range(packed, 4 * sent + 1, 4.2 * sent);
    // A wall's face: 2 indices, 15 numbers of geometry and 5 fluxes; its cell's 50 coefficients and
    // 6 numbers of frame.
    assert_int_equal(record_number(member(run, "kernels", "boundary"), "bytes_per_step"),
                     5 * WALL_FACES * (2 * 4 + (15 + 5 + 50 + 6) * 8));
    assert_in_range(json_number_value(member(run, "instrumentation", "calls_per_step")), 25, 200);
    assert_true(json_number_value(member(run, "instrumentation", "seconds_per_call")) > 0);
    expect_timeline(2);
    expect_ceilings(run);
    json_decref(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE_TEST(roctx_is_found_in_each_place),
        CASE_TEST(nvtx_goes_to_the_injected_tool),
        CASE_TEST(the_recorder_agrees_with_nvidias_header),
        CASE_TEST(counters_count_or_say_why_not),
        CASE_TEST(instruments_change_no_bit_and_variants_no_model),
        CASE_TEST(sizes_and_traffic_are_counted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
