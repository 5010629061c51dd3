// Predicted halo bytes are those that runs send, to the byte.
#include "verify/tests/prediction/prediction_file.h"

static void expect_equal_bytes(const char *problem, const char *ranks, size_t count) {
    write_file("study.ini", "[halos]\ntime.steps = 1\n%sranks = %s\n", problem, ranks);
    RUN(0, LOCKSTEP, "bench", "study.ini", "--out", "out");
    RUN(0, LOCKSTEP, "predict", "out", "--nodes", "1");
    json_t *points = predicted_points("check", "flat-cpu", 0);
    assert_int_equal(json_array_size(points), count);
    for (size_t at = 0; at < count; at++) {
        double measured = figure(points, at, "measured_halo_bytes_per_step");
        print_message("%2.0f ranks: %.0f bytes predicted, %.0f measured\n",
                      figure(points, at, "ranks"), figure(points, at, "halo_bytes_per_step"),
                      measured);
        assert_true(measured > 0);
        assert_int_equal(figure(points, at, "halo_bytes_per_step"), measured);
    }
    json_decref(points);
}

static void on_a_periodic_box_of_all_cell_types(void **) {
    expect_equal_bytes("case = tgv\nmesh.shape = hybrid\nmesh.jitter = 0.15\nmesh.cells = 1200\n"
                       "scheme.order = 3\n",
                       SANITIZED ? "2, 5" : "2, 7, 16", SANITIZED ? 2 : 3);
}

// Walls and open boundaries change the stencils.
static void around_an_aircraft(void **) {
    expect_equal_bytes("case = lm1021\nmesh.cells = 4000\ntime.residual = 0\nscheme.order = 3\n",
                       "3", 1);
}

// Five ranks are too many for these cells to be partitioned.
static void with_linear_sectors_and_few_cells(void **) {
    expect_equal_bytes("case = tgv\nmesh.divisions = 3 3 8\nscheme.order = 3\n"
                       "scheme.sectors = linear\n",
                       "2, 5", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(on_a_periodic_box_of_all_cell_types),
        SCRATCH_TEST(around_an_aircraft),
        SCRATCH_TEST(with_linear_sectors_and_few_cells),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
