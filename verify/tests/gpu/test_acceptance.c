// The shipped study gpu-acceptance, shrunk, on the emulated device and in every variant.
#include "verify/tests/harness/support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "verify/system/files.h"
#include "verify/system/words.h"

// Calls `change` on each file that matches, and stores the result.
static void change_records(const char *pattern, void (*change)(json_t *)) {
    glob_t paths;
    assert_int_equal(glob(pattern, 0, nullptr, &paths), 0);
    for (size_t at = 0; at < paths.gl_pathc; at++) {
        json_t *record = json_load_file(paths.gl_pathv[at], 0, nullptr);
        change(record);
        assert_int_equal(json_dump_file(record, paths.gl_pathv[at], JSON_INDENT(2)), 0);
        json_decref(record);
    }
    globfree(&paths);
}

static double repeated_steps, mood_passes;

static void count_fallbacks(json_t *run) {
    repeated_steps += record_number(run, "repeated_steps");
    if (strcmp(record_text(json_object_get(run, "settings"), "scheme.reconstruction"), "mood") == 0)
        mood_passes += record_number(run, "cascade_passes");
}

// A step of 1 s with a floor of 0.6 s, in which reconstruction moves 75 % of what a copy would,
// and launches and copies take 9 %.
static void pretend_a_gpu(json_t *run) {
    json_object_set_new(json_object_get(run, "device"), "kind", json_string("gpu"));
    json_object_update_new(
        run,
        json_pack("{sf s[s] s{sf sf} s{sf sf sf sf sf} s{s{sf sf sf} s{sf sf sf}}}",
                  "seconds_per_step", 1.0, "placement_flags", "shared GPUs: ranks 0-1", "offload",
                  "launches_per_step", 7.0, "copies_per_step", 4.0, "ceilings", "bandwidth", 100.0,
                  "copy_bandwidth", 80.0, "peak_flops", 1000.0, "launch_seconds", 0.01,
                  "copy_seconds", 0.005, "kernels", "reconstruction", "seconds_per_step", 0.5,
                  "bytes_per_step", 30.0, "flops_per_step", 1.0, "flux", "seconds_per_step", 0.5,
                  "bytes_per_step", 1.0, "flops_per_step", 300.0));
}

static void slow_down(json_t *run) {
    json_t *slower =
        json_pack("{sf s{sf} s{s{sf}}}", "seconds_per_step", 1.25, "offload", "launches_per_step",
                  11.0, "kernels", "reconstruction", "seconds_per_step", 0.75);
    json_object_update_recursive(run, slower);
    json_decref(slower);
}

static void spoil_hash(json_t *run) {
    json_object_set_new(run, "state_hash", json_string("0"));
}

// For each of the criteria that `names` lists.
static void expect_results(const char *names, const char *result) {
    json_t *acceptance = json_load_file("out/acceptance.json", 0, nullptr);
    Words words = {};
    words_split(&words, names, " ");
    for (size_t at = 0; at < words.count; at++) {
        const json_t *criteria = json_object_get(acceptance, "criteria");
        assert_string_equal(record_text(json_object_get(criteria, words.items[at]), "result"),
                            result);
    }
    words_free(&words);
    json_decref(acceptance);
}

#define ALL_CRITERIA "bits schemes sharing bandwidth roofline launches"

static void every_scheme_gives_equal_bits_and_each_criterion_is_judged(void **) {
    // The last three sections repeat earlier ones at other sizes, and the aircraft have their
    // tests.
    RUN(0, "sed", "-E", "-e", "/^\\[speed at order 4\\]/,$d", "-e", "/^\\[aircraft\\]/,/^$/d", "-e",
        "s/^device = gpu/device = emulated/", "-e", "s/^threads = all/threads = 1/", "-e",
        "s/^mesh.cells = .*/mesh.cells = 200/", "-e", "s/^(time.steps =) (8|...?)$/\\1 3/", "-e",
        "s/^(scheme.order = 3), .*/\\1/", "-e", "s/^(instruments.ceilings =) yes/\\1 no/", "-e",
        "s/^variants = flat-cpu, flat-gpu/&, flat-scalar, aos-cpu, aos-gpu/", "-e",
        "s/^criteria = schemes/&\\ntime.steps = 2/", "-e", "w study.ini",
        (SHIPPED "/studies/gpu-acceptance.ini"));
    RUN(4, LOCKSTEP, "bench", "study.ini", "--out", "out");
    expect_not_in_file("out/results.csv", "differs");
    expect_not_in_file("out/results.csv", "failed");
    expect_not_in_file("out/results.csv", "not run");
    expect_results(ALL_CRITERIA, "not run");
    expect_in_file("stdout", "not run: it ran on the emulated device");
    change_records("out/launches/*/run.json", count_fallbacks);
    assert_true(repeated_steps > 0 && mood_passes > 0);

    RUN(0, "sed", "-i", "s/\"device\": \"emulated\"/\"device\": \"gpu\"/", "out/study.json");
    change_records("out/launches/*-gpu-*/run.json", pretend_a_gpu);
    RUN(0, LOCKSTEP, "report", "out");
    expect_results(ALL_CRITERIA, "passed");
    expect_in_file("out/report.html", "GPU acceptance: passed");
    expect_in_file("stdout", "75.0%");
    expect_in_file("stdout", "1.67x");
    expect_in_file("stdout", " 9.0%");

    change_records("out/launches/*-flat-gpu-*/run.json", slow_down);
    change_records("out/launches/1.*-flat-gpu-2x1/run.json", spoil_hash);
    RUN(1, LOCKSTEP, "report", "out");
    expect_results("bits schemes", "passed");
    expect_results("sharing bandwidth roofline launches", "failed");
    expect_in_file("out/results.json", "\"layout_gain\": 0.8"); // flat-gpu over aos-gpu
}

static void the_shipped_study_needs_a_gpu(void **) {
    if (file_exists("/dev", "nvidiactl") || file_exists("/dev", "kfd"))
        skip();
    RUN(4, LOCKSTEP, "bench", "gpu-acceptance", "--out", "out");
    expect_results(ALL_CRITERIA, "not run");
    expect_in_file("stdout", "GPU acceptance: not run.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_scheme_gives_equal_bits_and_each_criterion_is_judged),
        SCRATCH_TEST(the_shipped_study_needs_a_gpu),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
