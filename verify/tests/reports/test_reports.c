// The table, the page and the CSV file.
#include "verify/tests/harness/support.h"

#include <stdlib.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "verify/system/files.h"

static void bench(int code, const char *study) {
    write_file("study.ini", "%s", study);
    RUN(code, LOCKSTEP, "bench", "study.ini", "--out", "out");
}

static void set_seconds_per_step(const char *launch, double seconds) {
    Error error = {};
    char *folder = format_text("out/launches/%s", launch);
    json_t *run = record_read(folder, &RUN_RECORD, &error);
    assert_non_null(run);
    json_object_set_new(run, "seconds_per_step", json_real(seconds));
    assert_true(record_write(folder, &RUN_RECORD, run, &error));
    free(folder);
}

static void figures_follow_from_the_stored_records(void **) {
    bench(0, "[a]\n" TINY_PROBLEM "variants = aos-cpu\n"
             "[b]\n" TINY_PROBLEM "variants = flat-cpu\nrepeats = 3\n");
    set_seconds_per_step("1.1.1-aos-cpu-1x1", 2);
    set_seconds_per_step("1.2.1-flat-cpu-1x1", 0.9);
    set_seconds_per_step("1.2.2-flat-cpu-1x1", 0.4);
    set_seconds_per_step("1.2.3-flat-cpu-1x1", 0.5);
    assert_int_equal(rename("out", "moved"), 0);
    RUN(0, LOCKSTEP, "report", "moved");
    expect_in_file("stdout", "Report: moved/report.html");
    // Cells, order, steps; median, fastest, slowest; per cell, step and core; speed-up.
    expect_in_file("moved/results.csv", ",125,3,3,0.5,0.4,0.9,0.004,4,");
    expect_in_file("moved/report.html", "500 ms per step, 4.0 times as fast as aos-cpu");
    expect_in_file("moved/report.html",
                   "<td>500 ms</td><td>100%</td><td>4000.0</td><td>4.00x</td>");
    expect_in_file("moved/figures/1-speed-up.dat", "\"flat-cpu 1x1\" 1 4 ");
    expect_in_file("moved/report.html", "<svg");
}

static void names_from_users_stay_text(void **) {
    assert_int_equal(symlink(BUILD_FOLDER, "<i>\"`touch ran`"), 0);
    bench(0, "[=1+1 <script>\"x\"&]\n" TINY_PROBLEM "builds = this, <i>\"`touch ran`\n");
    expect_in_file("out/report.html", "=1+1 &#60;script&#62;&#34;x&#34;&#38;: tgv");
    expect_not_in_file("out/report.html", "<script");
    expect_not_in_file("out/report.html", "<i>");
    expect_in_file("out/results.csv", "\n\"'=1+1 <script>\"\"x\"\"&: tgv\",");
    expect_in_file("out/figures/1-time.svg", "flat-cpu in _i___touch ran_");
    assert_false(file_exists("out/figures", "ran"));
}

static void the_page_is_made_without_gnuplot(void **) {
    bench(0, "[a]\n" TINY_PROBLEM);
    RUN(0, "env", "PATH=/nowhere", LOCKSTEP, "report", "out");
    expect_in_file("out/report.html", "gnuplot was not found");
    expect_in_file("out/report.html", "<td>flat-cpu</td>");
    expect_not_in_file("out/report.html", "<svg");
}

static void a_failed_run_has_a_cause_and_no_timing(void **) {
    bench(3, "[a]\ncase = tgv\nmesh.cells = 125\ntime.steps = 5\ntime.cfl = 50, 1\nrepeats = 2\n");
    expect_in_file("out/report.html", "<td>flat-cpu</td><td>1</td><td>1</td><td>-</td>");
    expect_in_file("out/report.html", ": failed: ");
    expect_in_file("out/results.csv", ",\"\",,,,,,,,,,,,,,,1,");
    assert_int_equal(count_in_file("stdout", "Fastest is"), 1);
    assert_false(file_exists("out/figures", "1-time.svg"));
    assert_true(file_exists("out/figures", "2-time.svg"));
}

#if HAS_EMULATED_DEVICE
static void an_emulated_device_is_never_ranked(void **) {
    bench(0, "[a]\n" TINY_PROBLEM "variants = aos-cpu, flat-gpu\ndevice = emulated\n");
    set_seconds_per_step("1.1.1-aos-cpu-1x1", 2);
    set_seconds_per_step("1.2.1-flat-gpu-1x1", 1);
    RUN(0, LOCKSTEP, "report", "out");
    expect_in_file("stdout", "Fastest is aos-cpu");
    expect_in_file("out/report.html", "flat-gpu (emulated)</td><td>1</td><td>1</td><td>1.00 s</td>"
                                      "<td>-</td><td>-</td><td>-</td>");
    expect_not_in_file("out/figures/1-time.dat", "flat-gpu");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(figures_follow_from_the_stored_records),
        SCRATCH_TEST(names_from_users_stay_text),
        SCRATCH_TEST(the_page_is_made_without_gnuplot),
        SCRATCH_TEST(a_failed_run_has_a_cause_and_no_timing),
#if HAS_EMULATED_DEVICE
        SCRATCH_TEST(an_emulated_device_is_never_ranked),
#endif
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
