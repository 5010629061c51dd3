// Reports on made-up sweeps, against figures worked out by hand from sweep_records.h.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <string.h>

#include "verify/system/files.h"
#include "verify/tests/reports/sweep_records.h"

static void expect_figure(const char *variant, int nodes, const char *key, double expected) {
    json_t *results = json_load_file("out/results.json", 0, nullptr);
    const json_t *points = json_object_get(results, "points");
    double found = NAN;
    for (size_t at = 0; at < json_array_size(points); at++) {
        const json_t *point = json_array_get(points, at);
        if (strcmp(record_text(point, "variant"), variant) == 0 &&
            record_number(point, "nodes") == nodes)
            found = record_number(point, key);
    }
    json_decref(results);
    if (!(fabs(found - expected) < 1e-9))
        fail_msg("%s of %s is %.12g, not %.12g", key, variant, found, expected);
}

// On 4 nodes, work has grown by 1.04, and the step is 1.035 times the work.
static void expect_losses(void) {
    expect_figure("flat-cpu", 4, "efficiency", 1 / (1.04 * 1.035));
    expect_figure("flat-cpu", 4, "lost_to_kernels", 0.04 / (1.04 * 1.035));
    expect_figure("flat-cpu", 4, "lost_to_imbalance", 0.02 / 1.035);
    expect_figure("flat-cpu", 4, "lost_to_halo_wait", 0.015 / 1.035);
}

static void a_strong_sweep_gives_gains_losses_and_figures(void **) {
    write_sweep("out", (SweepShape){1, 5, 3, 3, 2, false});
    RUN(0, LOCKSTEP, "report", "out");
    expect_losses();
    expect_figure("flat-cpu", 4, "layout_gain", 1.5);
    expect_figure("flat-cpu", 4, "simd_gain", 4);
    expect_figure("flat-cpu", 4, "speed_up_over_outside", 10);
    expect_figure("flat-gpu", 2, "speed_up", 24);
    expect_figure("flat-gpu", 2, "gpu_gain", 4);
    expect_figure("aos-cpu", 1, "bytes_per_cell", 20200);
    expect_figure("aos-cpu", 1, "spread", 0.05);
    // 1e11 bytes at 2e11 a second, in 1.2 s.
    expect_in_file("out/kernels.csv",
                   "\"reconstruction\",1.2,0.6,100000000000,100000000000,0.41666");
    expect_in_file("out/counters.csv", "\"PAPI_DP_OPS\",,\"no such <event>\"");
    expect_in_file("out/problems.csv", ",3,1000000,3000000,50000000,24000000,100,\n");
    const char *page = "out/report.html";
    expect_in_file(page, "all 12 configurations of Lockstep gave the same bits");
    expect_in_file(page, "24.0 times as fast as aos-cpu on as many nodes");
    expect_in_file(page, "93% efficiency; the largest loss is kernel slow-down");
    expect_in_file(page, "PAPI_DP_OPS is unavailable: no such &#60;event&#62;");
    expect_in_file(page, "! placement: ranks 0 and 1 share a GPU");
    expect_in_file(page, "<td>node0</td><td>9-11</td>");
    assert_int_equal(count_in_file(page, "<svg"), 10);
    RUN(0, "sh", "-c", "cd out/figures && rm 1-time.pdf && gnuplot 1-time.gp");
    expect_in_file("out/figures/1-time.pdf", "%PDF");
}

static void a_weak_series_is_one_curve(void **) {
    write_sweep("out", (SweepShape){1, 3, 3, 3, 2, true});
    RUN(0, LOCKSTEP, "report", "out");
    expect_losses();
    expect_in_file("out/report.html", "Weak-scaling efficiency");
    expect_not_in_file("out/report.html", "problem-2");
}

static void other_bits_are_not_ranked_and_old_figures_go(void **) {
    write_sweep("out", (SweepShape){1, 2, 1, 1, 2, false});
    RUN(0, LOCKSTEP, "report", "out");
    assert_true(file_exists("out/figures", "1-speed-up.pdf"));
    write_file("out/figures/mine.gp", "plot x\n");
    edit_file("out/launches/0.1.1.0/run.json", "\"s\"", "\"t\"");
    RUN(1, LOCKSTEP, "report", "out");
    expect_in_file("out/report.html", "Fastest is aos-cpu");
    assert_false(file_exists("out/figures", "1-speed-up.pdf"));
    assert_true(file_exists("out/figures", "mine.gp"));
}

static void a_prediction_is_labelled_and_shows_its_error(void **) {
    write_sweep("out", (SweepShape){1, 1, 1, 2, 2, false});
    write_file("out/prediction.json",
               "{\"format\": \"lockstep-prediction\", \"version\": 1, \"machine\": \"big\", "
               "\"series\": [{\"points\": ["
               "{\"ranks\": 1, \"seconds_per_step\": 20, \"measured_seconds_per_step\": 20, "
               "\"basis\": true},"
               "{\"ranks\": 2, \"seconds_per_step\": 11, \"measured_seconds_per_step\": 10},"
               "{\"ranks\": 4, \"seconds_per_step\": 4, \"measured_seconds_per_step\": 5},"
               "{\"ranks\": 8, \"seconds_per_step\": 3, \"extrapolated\": true}]}]}");
    RUN(0, LOCKSTEP, "report", "out");
    expect_in_file("out/report.html", "Prediction for big: a model, not a measurement");
    expect_in_file("out/report.html", "off by 15.0% on average and 20.0% at worst");
    expect_in_file("out/report.html", "<td>predicted, extrapolated</td>");
    expect_in_file("out/figures/predicted-1-time.svg", "predicted seconds per step");
    write_file("out/prediction.json", "{");
    RUN(0, LOCKSTEP, "report", "out");
    expect_in_file("out/report.html", "The prediction cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_strong_sweep_gives_gains_losses_and_figures),
        SCRATCH_TEST(a_weak_series_is_one_curve),
        SCRATCH_TEST(other_bits_are_not_ranked_and_old_figures_go),
        SCRATCH_TEST(a_prediction_is_labelled_and_shows_its_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
