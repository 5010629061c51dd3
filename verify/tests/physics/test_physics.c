// `lockstep verify physics`: the quick subset passes, and wrong physics does not.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "verify/physics/exact.h"
#include "verify/physics/physics.h"
#include "verify/system/files.h"
#include "verify/tests/harness/support.h"

#define PHYSICS(code, ...) RUN(code, LOCKSTEP, "verify", "physics", __VA_ARGS__)
#define TINY_VORTEX "--set", "mesh.divisions=6 6 6", "--out", "out"
#define SPECTRAL "curves/spectral_Re1600_512.gdiag"

static double first_value(void) {
    json_t *record = record_read("out", &PHYSICS_RECORD, &(Error){});
    assert_non_null(record);
    const json_t *check = json_array_get(json_object_get(record, "checks"), 0);
    double value =
        record_number(json_array_get(json_object_get(check, "measurements"), 0), "value");
    json_decref(record);
    return value;
}

static void the_quick_subset_passes_and_is_kept(void **) {
    // A sanitized build is there to find bad accesses, which the cheapest checks show too.
    const char *only = SANITIZED ? "couette,shu-osher,double-mach" : "[!t]*";
    PHYSICS(0, "--quick", "--only", only, "--out", "out");
    expect_in_file("stdout", SANITIZED ? "3 passed, 0 failed" : "8 passed, 0 failed");
    expect_not_in_file("stdout", "earlier command");
    expect_in_file("out/physics.html", "<svg");
    expect_not_in_file("out/physics.html", "Not drawn");
    char *page = file_read("out", "physics.html");

    RUN(0, LOCKSTEP, "report", "out");
    char *again = file_read("out", "physics.html");
    assert_string_equal(page, again);
    free(again);
    free(page);

    PHYSICS(0, "--quick", "--only", "couette", "--out", "out");
    expect_in_file("stdout", "earlier command: 4 of the runs");
    expect_in_file("stdout", "Not asked for: vortex");
}

static void wrong_physics_fails(void **) {
    // The exact solution is for constant viscosity.
    PHYSICS(1, "--quick", "--only", "couette", "--set", "flow.viscosity=sutherland", "--out",
            "out");
    assert_true(first_value() < 1);
    expect_in_file("out/physics.html", "changed by --set: flow.viscosity=sutherland");
    RUN(1, LOCKSTEP, "report", "out");

    // A source of energy drives the blast too far.
    PHYSICS(1, "--quick", "--only", "sedov", "--set", "source.energy=0.02", "--set",
            "scheme.order=2", "--set", "scheme.reconstruction=muscl", "--out", "out");
    expect_not_in_file("stdout", "  passed");
}

static void a_blow_up_is_a_failure_with_its_cause(void **) {
    PHYSICS(3, "--only", "tgv-supersonic", "--set", "time.cfl=1e4", TINY_VORTEX);
    expect_in_file("stdout", "0 passed, 1 failed");
    expect_in_file("stdout", "tgv with mesh.divisions");
    expect_not_in_file("stdout", "goal");
}

static void references_come_from_the_folder(void **) {
    assert_int_equal(mkdir("curves", 0777), 0);
    PHYSICS(1, "--only", "tgv-low-mach", "--reference", "curves", TINY_VORTEX);
    expect_in_file("stdout", "values quoted from");
    expect_in_file("stdout", "6^3 cells");
    double quoted = first_value();

    write_file(SPECTRAL, "0 0.25\n4 0.25\n");
    PHYSICS(1, "--only", "tgv-low-mach", "--reference", "curves", TINY_VORTEX);
    expect_not_in_file("stdout", "values quoted from");
    double from_file = first_value();
    assert_true(from_file > quoted && from_file > 50);

    write_file(SPECTRAL, "\xef\xbb\xbf# saved by a spreadsheet\r\nt, E\r\n4, 0.25\r\n\r\n0,0.25");
    PHYSICS(1, "--only", "tgv-low-mach", "--reference", "curves", TINY_VORTEX);
    assert_true(first_value() == from_file);
}

static void bad_input_is_refused_before_any_run(void **) {
    assert_int_equal(mkdir("curves", 0777), 0);
    const char *const damaged[][2] = {{"0 0.125\n1 O.124\n", "gdiag:2: 'O.124' is not"},
                                      {"0 0.125\n\n1\n", "gdiag:3: this row has 1 values"},
                                      {"0 0.125\n3 0.123\n", "must cover 0 to 4"},
                                      {"0\n4\n", "needs 2 columns"},
                                      {"0;0,125\n4;0,121\n", "decimals take a point"},
                                      {"0 0,125\n4 0,121\n", "decimals take a point"},
                                      {"", "no row of numbers"}};
    for (size_t at = 0; at < sizeof damaged / sizeof *damaged; at++) {
        write_file(SPECTRAL, "%s", damaged[at][0]);
        PHYSICS(2, "--reference", "curves", "--out", "out");
        expect_message(damaged[at][1]);
    }
    PHYSICS(2, "--reference", "missing", "--out", "out");
    expect_message("needs a folder");
    PHYSICS(2, "--only", "sedow", "--out", "out");
    expect_message("the nearest is 'sedov'");
    PHYSICS(2, "--quick", "--only", "tgv-supersonic", "--out", "out");
    expect_message("no quick form");
    PHYSICS(2, "--only", "sedov", "--only", "couette", "--out", "out");
    expect_message("--only sedov,couette");
    PHYSICS(2, "--skip", "*", "--out", "out");
    expect_message("no check to run");
    PHYSICS(2, "--set", "scheme.riemann=godunov", "--out", "out");
    expect_message("scheme.riemann");
    assert_false(file_exists(".", "out"));
}

static void every_run_of_every_check_is_a_valid_case(void **) {
    PHYSICS(0, "--dry-run");
    expect_in_file("stdout", "lockstep run tgv --set 'mesh.divisions=64 64 64'");
    expect_not_in_file("stdout", "128 128 128");
    PHYSICS(0, "--dry-run", "--only", "tgv-supersonic-128");
    assert_int_equal(count_in_file("stdout", "128 128 128"), 3);
    RUN(0, LOCKSTEP, "bench", "schemes", "--dry-run");
}

static void the_strong_tube_drives_a_shock_at_mach_100(void **) {
    Case tube;
    assert_true(case_read(SHIPPED "/cases/tube-mach-100.ini", 0, nullptr, &tube, &(Error){}));
    Riemann solution = riemann_of_flow(&tube.flow);
    assert_true(fabs(riemann_shock_mach(&solution) - 100) < 0.01);
    case_free(&tube);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(the_quick_subset_passes_and_is_kept),
                                       SCRATCH_TEST(wrong_physics_fails),
                                       SCRATCH_TEST(a_blow_up_is_a_failure_with_its_cause),
                                       SCRATCH_TEST(references_come_from_the_folder),
                                       SCRATCH_TEST(bad_input_is_refused_before_any_run),
                                       SCRATCH_TEST(every_run_of_every_check_is_a_valid_case),
                                       SCRATCH_TEST(the_strong_tube_drives_a_shock_at_mach_100)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
