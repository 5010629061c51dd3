// `lockstep compare` on made-up runs, whose answer is known, and on real ones.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/system/files.h"

// Factors on a step of 10 ms, of which reconstruction takes 6, flux 3.8 and update 0.2.
typedef struct {
    double reconstruction, flux, update;
    double scatter; // from the fastest launch to the slowest
    double stalls;  // added to the mean of every kernel, but not to its quantiles
} Speed;

static const Speed USUAL = {1, 1, 1, 0.01, 0};

static json_t *timed(double seconds, double stalls) {
    return json_pack("{s:f, s:{s:f, s:f}}", "seconds_per_step", seconds * (1 + stalls),
                     "step_quantiles", "lower_quartile", seconds, "median", seconds);
}

static void write_runs(const char *folder, int count, Speed speed) {
    for (int at = 0; at < count; at++) {
        double own = 1 + speed.scatter * at / count;
        double parts[] = {6e-3 * speed.reconstruction * own, 3.8e-3 * speed.flux * own,
                          2e-4 * speed.update * own};
        json_t *run = timed(parts[0] + parts[1] + parts[2], speed.stalls);
        json_object_update_new(
            run,
            json_pack("{s:s, s:s, s:i, s:i, s:s, s:{s:s}, s:{s:s, s:s, s:s}, s:{s:o, s:o, s:o}}",
                      "case", "=<b>.ini", "variant", "flat-cpu", "ranks", 1, "threads", 1,
                      "state_hash", "abc", "settings", "scheme.order", "3", "provenance",
                      "compiler", "Clang 19", "commit", folder, "date", folder, "kernels",
                      "reconstruction", timed(parts[0], speed.stalls), "flux",
                      timed(parts[1], speed.stalls), "update", timed(parts[2], speed.stalls)));
        char *path = format_text("%s/%d", folder, at);
        Error error = {};
        assert_true(folder_make(path, &error) && record_write(path, &RUN_RECORD, run, &error));
        free(path);
    }
}

static void expect_finding(int code, Speed speed, const char *finding) {
    write_runs("a", 10, USUAL);
    write_runs("b", 10, speed);
    RUN(code, LOCKSTEP, "compare", "a", "b", "--json");
    expect_in_file("stdout", finding);
}

static void blame_goes_to_the_kernel_that_stands_out(void **) {
    expect_finding(1, (Speed){1.1, 1, 1, 0.01, 0},
                   "step +6.0 %, reconstruction +10.0 %; blamed on reconstruction\"");
    expect_finding(1, (Speed){1, 1.1, 1, 0.01, 0}, "step +3.8 %, flux +10.0 %; blamed on flux\"");
    expect_finding(1, (Speed){1.2, 1.2, 1.2, 0.01, 0}, "slower as a whole, and no kernel stands");
    expect_not_in_file("stdout", "\"blamed\": true");
    expect_finding(1, (Speed){1.2, 1.5, 1.2, 0.01, 0}, "; blamed on flux\"");
    expect_finding(0, (Speed){0.5, 1.1, 1, 0.01, 0}, "B is faster than A: step -26.2 %");
    assert_false(file_exists(".", "runs"));
}

static void a_regression_needs_both_size_and_significance(void **) {
    expect_finding(0, (Speed){1.03, 1.03, 1.03, 0.01, 0}, "No regression");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--json", "--threshold", "2 %");
    expect_finding(0, (Speed){1, 1, 1.3, 0.01, 0}, "No regression"); // 0.6 % of the step
    expect_finding(1, (Speed){1, 1, 2, 0.01, 0}, "blamed on update");
    expect_finding(4, (Speed){0.8, 0.8, 0.8, 0.9, 0}, "launches of each are needed");
    expect_finding(0, (Speed){1, 1, 1, 0.01, 0.5}, "not judged, but slower: mean step +50.0 %");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--json", "--statistic", "mean");
}

static void too_few_launches_are_told_how_many_will_do(void **) {
    // Four judged rows share 0.05; four launches each reach 2/70 at best, and five 2/252.
    for (int count = 1; count <= 5; count++) {
        write_runs("a", count, USUAL);
        write_runs("b", count, (Speed){2, 1, 1, 0.01, 0});
        RUN(count < 5 ? 4 : 1, LOCKSTEP, "compare", "a", "b", "--json");
        expect_in_file("stdout", count < 5 ? "an estimated 5 launches" : "\"p_value\": 0.031746");
    }
}

static void differences_are_named_and_names_stay_text(void **) {
    write_runs("a", 6, USUAL);
    write_runs("b", 6, (Speed){1.1, 1, 1, 0.01, 0});
    edit_file("b/2/run.json", "Clang 19", "GCC 12");
    edit_file("b/3/run.json", "\"abc\"", "\"abd\"");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--out", "out");
    expect_in_file("stdout", "compiler differs: 'Clang 19' in A, 'Clang 19' and 'GCC 12' in B.");
    expect_in_file("stdout", "gave different bits");
    expect_in_file("stdout", "ran at different times");
    expect_in_file("out/comparison.json", "\"format\": \"lockstep-comparison\"");
    expect_in_file("out/comparison.csv", "\n\"'=<b>\",");
    expect_in_file("out/comparison.csv", "\"reconstruction\",\"slower\",\"yes\",\"differs\",6,6,");
    expect_not_in_file("out/comparison.html", "<b>");
    assert_int_equal(count_in_file("out/comparison.html", "<svg"), 2);
    edit_file("b/0/run.json", "\"scheme.order\": \"3\"", "\"scheme.order\": \"4\"");
    RUN(4, LOCKSTEP, "compare", "a/0", "b/0/run.json", "--json");
    expect_in_file("stdout", "scheme.order differs: '3' in A, '4' in B.");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--json", "--alpha", "0.2");
    expect_in_file("stdout", "Only in B, and so not compared: 1 configuration");
}

static void test_bits_and_unmatched_sides_set_verdict(void **) {
    write_runs("a", 10, USUAL);
    write_runs("b", 10, USUAL);
    write_runs("b/extra", 1, USUAL);
    edit_file("b/extra/0/run.json", "\"scheme.order\": \"3\"", "\"scheme.order\": \"4\"");
    assert_int_equal(rename("b/extra/0", "b/10"), 0);
    RUN(4, LOCKSTEP, "compare", "a", "b", "--json");
    expect_in_file("stdout", "\"verdict\": \"incomplete\"");
    RUN(4, LOCKSTEP, "compare", "b", "a", "--json", "--allow-different-bits");
    RUN(0, LOCKSTEP, "compare", "a", "b", "--json", "--allow-incomplete");

    assert_int_equal(remove("b/10/run.json"), 0);
    edit_file("b/3/run.json", "\"abc\"", "\"abd\"");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--json", "--allow-incomplete");
    expect_in_file("stdout", "\"verdict\": \"differs\"");
    RUN(0, LOCKSTEP, "compare", "a", "b", "--json", "--allow-different-bits");
    edit_file("b/3/run.json", "\"abd\"", "\"\"");
    RUN(4, LOCKSTEP, "compare", "a", "b", "--json");

    edit_file("b/3/run.json", "\"state_hash\": \"\"", "\"state_hash\": \"abc\"");
    write_file("a/0/hashes.csv", "# lockstep-step-hashes 1\nstep,hash\n0,1\n");
    write_file("b/0/hashes.csv", "# lockstep-step-hashes 1\nstep,hash\n0,2\n");
    RUN(1, LOCKSTEP, "compare", "a", "b", "--json");
}

static void bad_input_is_named(void **) {
    write_runs("a", 2, USUAL);
    RUN(2, LOCKSTEP, "compare", "a", "missing");
    expect_message("missing: No such file");
    RUN(2, LOCKSTEP, "compare", "a", ".");
    expect_message("holds no timings");
    RUN(2, LOCKSTEP, "compare", "a");
    expect_message("has one build");
    RUN(2, LOCKSTEP, "compare", "a", "a", "--builds", "old,this");
    expect_message("has no build 'old', only: this");
    RUN(2, LOCKSTEP, "compare", "a", "a", "--alpha", "5");
    expect_message("--alpha");
    edit_file("a/1/run.json", "\"version\": 1", "\"version\": 2");
    RUN(2, LOCKSTEP, "compare", "a", "a");
    expect_message("a/1/run.json: expected format lockstep-run, version 1");
}

// One launch of each is always inconclusive, so no time is asserted.
static void two_builds_of_one_study_are_the_sides(void **) {
    assert_int_equal(symlink(BUILD_FOLDER, "old"), 0);
    write_file("study.ini", "[a]\n" TINY_PROBLEM "instruments.ceilings = no\nbuilds = nowhere\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--builds", "this,old", "--out", "both");
    RUN(4, LOCKSTEP, "compare", "both", "--out", "both");
    expect_in_file("stdout", "A: both, build old");
    expect_in_file("stdout", "the lower quartile of each one's steps. Bits: identical.");
    expect_in_file("stdout", "  reconstruction ");
    expect_not_in_file("stdout", "Warning");
    assert_int_equal(unlink("both/launches/1.1.1-flat-cpu-1x1/launch.json"), 0);
    RUN(4, LOCKSTEP, "compare", "both", "--out", "both");
    expect_in_file("stdout", "1 of 1 launches gave no time");
    expect_in_file("stdout", "Inconclusive: not compared");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(blame_goes_to_the_kernel_that_stands_out),
        SCRATCH_TEST(a_regression_needs_both_size_and_significance),
        SCRATCH_TEST(too_few_launches_are_told_how_many_will_do),
        SCRATCH_TEST(differences_are_named_and_names_stay_text),
        SCRATCH_TEST(test_bits_and_unmatched_sides_set_verdict),
        SCRATCH_TEST(bad_input_is_named),
        SCRATCH_TEST(two_builds_of_one_study_are_the_sides),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
