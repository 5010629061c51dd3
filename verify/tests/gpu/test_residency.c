// On the emulated device: what crosses to the host, how halos travel, and what is refused as too
// large.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "verify/system/files.h"

#define RUN_ON(code, variant, ...)                                                                 \
    RUN(code, LOCKSTEP, "run", "case.ini", "--out", "out", "--force", "--variant", variant,        \
        "--device", "emulated", __VA_ARGS__)

// Everything that looks at the flow between outputs, at every step.
static void write_case(void) {
    write_file("case.ini", "%s",
               "[mesh]\ndivisions = 6 6 6\njitter = 0.1\nperiodic = xy\n"
               "[boundaries]\nzmin = wall\nzmax = far-field\n"
               "[flow]\nscalars = 1\n[initial]\nscalar_1 = x\n[scheme]\norder = 3\n"
               "[time]\nsteps = 4\n"
               "[output]\nhistory_every = 1\nprobes = 1 2 3, 4 4 4\naverage_from_step = 0\n");
}

// Release with json_decref.
static json_t *last_run(void) {
    json_t *run = record_read("out", &RUN_RECORD, &(Error){});
    assert_non_null(run);
    return run;
}

static double offload(const json_t *run, const char *key) {
    return record_number(json_object_get(run, "offload"), key);
}

static double memory_of(const json_t *run, size_t rank) {
    const json_t *list = json_object_get(json_object_get(run, "offload"), "memory_bytes");
    return json_number_value(json_array_get(list, rank));
}

static void traffic_does_not_grow_with_the_mesh(void **) {
    static const char *const KEYS[] = {"launches_per_step", "copies_per_step",
                                       "bytes_to_device_per_step", "bytes_from_device_per_step"};
    write_case();
    RUN_ON(0, "flat-gpu", "--ranks", "1");
    json_t *small = last_run();
    expect_in_file("out/history.csv", "moment_z");
    assert_int_equal(count_in_file("out/probes.csv", "\n"), 6);
    RUN_ON(0, "aos-gpu", "--ranks", "1", "--set", "mesh.divisions=10 9 8");
    json_t *large = last_run();
    assert_true(record_number(large, "averaged_over") > 0);
    for (size_t at = 0; at < sizeof KEYS / sizeof *KEYS; at++) {
        print_message("%s: %g\n", KEYS[at], offload(small, KEYS[at]));
        assert_true(offload(small, KEYS[at]) > 0);
        assert_true(offload(small, KEYS[at]) == offload(large, KEYS[at]));
    }
    json_decref(large);

    // The count does see a state that crosses.
    RUN_ON(0, "flat-gpu", "--ranks", "1", "--set", "checkpoint.every=3");
    large = last_run();
    assert_true(offload(large, KEYS[3]) > offload(small, KEYS[3]) + 216 * 6 * 8 / 2.0);
    json_decref(large);
    json_decref(small);
}

static void both_paths_of_the_halos_give_the_output_of_the_cpu(void **) {
    write_case();
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "cpu", "--ranks", "1");
    json_t *runs[2];
    for (int direct = 0; direct < 2; direct++) {
        RUN_ON(0, "flat-gpu", "--ranks", "2", "--set",
               direct ? "gpu.halos=direct" : "gpu.halos=auto");
        runs[direct] = last_run();
        assert_string_equal(record_text(json_object_get(runs[direct], "offload"), "halos"),
                            direct ? "direct" : "staged");
        RUN(0, "diff", "-r", "-x", "run.json", "-x", "launch.json", "-x", "*.log", "-x",
            ".lockstep-manifest", "cpu", "out");
    }
    // Only the staged ones cross, and probes find their fluxes once more.
    const json_t *sent = json_object_get(json_object_get(runs[0], "halo"), "bytes_per_step");
    double halo = json_number_value(json_array_get(sent, 0));
    assert_true(offload(runs[0], "bytes_from_device_per_step") > halo);
    assert_true(offload(runs[1], "bytes_from_device_per_step") < halo / 5);
    json_decref(runs[0]);
    json_decref(runs[1]);
}

// The hybrid mesh has faces of both shapes, and the jump makes the positivity limiter act.
static void test_fusion_saves_launches_and_changes_no_bit(void **) {
    static const struct {
        const char *ranks, *fusion;
        int launch_count;
    } RUNS[] = {{"1", "gpu.fused=yes", 16},
                {"1", "gpu.fused=no", 27},
                {"2", "gpu.fused=yes", 42},
                {"2", "gpu.fused=no", 67}};
    write_file("case.ini", "%s",
               "[mesh]\ndivisions = 16 6 6\nsize = 16 6 6\nshape = hybrid\njitter = 0.1\n"
               "[flow]\ninitial = formula\n[initial]\npressure = 1\ndensity = x < 8 ? 1 : 0.01\n"
               "[scheme]\norder = 3\nreconstruction = linear\n"
               "[time]\nsteps = 3\ncfl = 0.1\n[output]\nhistory_every = 0\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "cpu", "--ranks", "1");
    json_t *expected = record_read("cpu", &RUN_RECORD, &(Error){});
    assert_true(record_number(expected, "limiter_events") > 0);
    for (size_t index = 0; index < sizeof RUNS / sizeof *RUNS; index++) {
        RUN_ON(0, "flat-gpu", "--ranks", RUNS[index].ranks, "--threads", "2", "--set",
               RUNS[index].fusion);
        json_t *run = last_run();
        assert_string_equal(record_text(run, "state_hash"), record_text(expected, "state_hash"));
        assert_true(record_number(run, "limiter_events") ==
                    record_number(expected, "limiter_events"));
        assert_float_equal(offload(run, "launches_per_step"), RUNS[index].launch_count, 0);
        json_decref(run);
    }
    json_decref(expected);
}

static double number_after(const char *text) {
    char *message = file_read(".", "stderr");
    const char *found = strstr(message, text);
    double number = found ? strtod(found + strlen(text), nullptr) : NAN;
    free(message);
    return number;
}

static void a_case_that_does_not_fit_is_refused_with_advice_that_holds(void **) {
    write_case();
    edit_file("case.ini", "6 6 6", "12 12 12");
    edit_file("case.ini", "steps = 4", "steps = 1");
    RUN_ON(0, "flat-gpu", "--ranks", "1");
    json_t *run = last_run();
    double taken = memory_of(run, 0);
    json_decref(run);

    char limit[64];
    snprintf(limit, sizeof limit, "gpu.memory_gb=%g", 0.75e-9 * taken);
    RUN_ON(4, "flat-gpu", "--ranks", "1", "--set", limit);
    expect_in_file("stderr", "does not fit the device: it needs at least");
    assert_in_range((int)(100 * number_after(" GB (") / taken), 75, 100);
    char ranks[16];
    snprintf(ranks, sizeof ranks, "%.0f", number_after("GB; "));
    assert_in_range(strtol(ranks, nullptr, 10), 2, 4); // the emulated device comes in fours
    RUN_ON(0, "flat-gpu", "--ranks", ranks, "--set", limit);
    run = last_run();
    assert_true(memory_of(run, 0) < 0.75 * taken);
    json_decref(run);

    setenv("LOCKSTEP_GPUS", "0/0", 1);
    RUN_ON(4, "flat-gpu", "--ranks", "2", "--set", limit);
    unsetenv("LOCKSTEP_GPUS");
    expect_in_file("stderr", "on a GPU that holds 2 ranks");

    // Only the real stencils show that this is too little.
    snprintf(limit, sizeof limit, "gpu.memory_gb=%g", 0.99e-9 * taken);
    RUN_ON(4, "flat-gpu", "--ranks", "1", "--set", limit);
    expect_in_file("stderr", "it needs about");
    assert_in_range((int)(100 * number_after(" GB (") / taken), 99, 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(traffic_does_not_grow_with_the_mesh),
        SCRATCH_TEST(both_paths_of_the_halos_give_the_output_of_the_cpu),
        SCRATCH_TEST(test_fusion_saves_launches_and_changes_no_bit),
        SCRATCH_TEST(a_case_that_does_not_fit_is_refused_with_advice_that_holds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
