// The estimates of --dry-run against real runs.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/launch/estimate.h"
#include "solver/base/index.h"
#include "verify/system/files.h"
#include "verify/system/words.h"

// Reads "# About 123 MB of memory for each rank."
static double read_estimated_bytes(void) {
    char *output = file_read(".", "stdout");
    const char *line = strstr(output, "# About ");
    assert_non_null(line);
    char *unit = nullptr;
    double bytes = strtod(line + strlen("# About "), &unit);
    bytes *= unit[1] == 'G' ? 1e9 : 1e6;
    free(output);
    return bytes;
}

// `arguments` are those of `lockstep run`, with bars between them.
static void check_memory_estimate(const char *arguments) {
    Words command = {};
    words_add(&command, LOCKSTEP);
    words_split(&command, "run|--out|out|--force|--set|time.steps=1", "|");
    words_split(&command, arguments, "|");
    const char *argv[32] = {};
    memcpy((void *)argv, (const void *)command.items, command.count * sizeof *argv);
    expect_exit(strstr(arguments, "cavity") ? STATUS_RUN_FAILED : 0, argv); // not converged
    double measured = run_number("out", "peak_rss_bytes") / run_number("out", "ranks");
    argv[command.count] = "--dry-run";
    expect_exit(0, argv);
    double percent = 100 * read_estimated_bytes() / measured;
    print_message("%3.0f %% of %3.0f MB: %s\n", percent, measured / 1e6, arguments);
    words_free(&command);
    assert_in_range(percent, 70, 130);
}

#define VORTEX(shape, cells, order)                                                                \
    "tgv|--set|mesh.shape=" #shape "|--set|mesh.cells=" #cells "|--set|scheme.order=" #order

// Each run takes two to six times the memory of an empty one.
static void memory_is_within_30_percent(void **) {
    if (SANITIZED)
        skip();
    static const char *const RUNS[] = {
        VORTEX(prism, 40000, 1),
        VORTEX(hybrid, 30000, 2) "|--set|scheme.reconstruction=mood",
        VORTEX(tet, 8000, 3) "|--set|scheme.reconstruction=linear|--set|flow.scalars=7",
        VORTEX(hex, 4096, 4) "|--set|scheme.variables=characteristic|--variant|flat-scalar",
        VORTEX(tet, 3072, 5) "|--ranks|2",
        VORTEX(prism, 500, 6) "|--set|scheme.reconstruction=cweno|--set|scheme.sectors=linear",
        VORTEX(hex, 343, 7),
        VORTEX(prism, 1500, 4) "|--set|scheme.reconstruction=weno|--variant|aos-cpu",
        VORTEX(mixed, 30000, 2) "|--variant|aos-cpu",
        VORTEX(triangle, 3000, 7) "|--set|scheme.reconstruction=weno",
        VORTEX(hex, 27000, 1) "|--set|output.fields=volume",
        "tgv|--set|mesh.shape=quad|--set|mesh.divisions=20 200 1|--set|scheme.order=5",
        "lm1021|--set|time.residual=0|--set|mesh.cells=6000",
        "cavity|--set|mesh.cells=20000",
        "cavity|--set|mesh.shape=hex|--set|mesh.periodic=z|--set|mesh.cells=15625",
#if HAS_EMULATED_DEVICE
        VORTEX(tet, 6000, 4) "|--variant|flat-gpu|--device|emulated",
        VORTEX(quad, 15000, 4) "|--variant|aos-gpu|--device|emulated",
#endif
    };
    for (size_t index = 0; index < COUNT_OF(RUNS); index++)
        check_memory_estimate(RUNS[index]);
    make_gmsh_box("box.msh", "10");
    check_memory_estimate("tgv|--set|mesh.file=box.msh");
}

static double estimate_step_seconds(const char *variant, int order, TimeMethod method) {
    Machine machine = {.cores.count = 1};
    Setup setup = setup_defaults();
    setup.variant = 0;
    while (strcmp(variant_name(setup.variant), variant) != 0)
        setup.variant++;
    Case settings = case_defaults();
    settings.scheme.order = order;
    settings.scheme.reconstruction = RECONSTRUCTION_LINEAR;
    settings.time.method = method;
    MeshSize size = mesh_size(&settings.mesh, nullptr);
    double seconds[2];
    for (int steps = 0; steps < 2; steps++) {
        settings.time.steps = steps;
        seconds[steps] = estimate_launch(&machine, &setup, "cpu", &settings, size).seconds;
    }
    case_free(&settings);
    setup_free(&setup);
    return seconds[1] - seconds[0];
}

static void time_follows_the_order_variant_and_method(void **) {
    for (int order = MIN_ORDER; order < MAX_ORDER; order++)
        assert_true(estimate_step_seconds("flat-cpu", order, METHOD_SSP_RK54) <
                    estimate_step_seconds("flat-cpu", order + 1, METHOD_SSP_RK54));
    double simd = estimate_step_seconds("flat-cpu", 4, METHOD_SSP_RK54);
    assert_true(estimate_step_seconds("aos-cpu", 4, METHOD_SSP_RK54) > 2 * simd);
    assert_true(fabs(estimate_step_seconds("flat-cpu", 4, METHOD_SSP_RK2) / simd - 0.4) < 1e-6);
}

static void a_run_that_cannot_fit_is_refused(void **) {
    write_file("small.ini", "[node]\nmemory = 50 MB\n");
    RUN(4, LOCKSTEP, "run", "tgv", "--machine", "small.ini", "--out", "out");
    expect_message("it does not fit in memory");
    make_gmsh_box("box.msh", "10");
    RUN(4, LOCKSTEP, "run", "tgv", "--machine", "small.ini", "--set", "mesh.file=box.msh", "--out",
        "out");
    assert_false(file_exists(".", "out"));
    RUN(0, LOCKSTEP, "run", "tgv", "--machine", "small.ini", "--set", "mesh.file=box.msh", "--set",
        "scheme.order=1", "--set", "time.steps=1", "--out", "out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(memory_is_within_30_percent),
        cmocka_unit_test(time_follows_the_order_variant_and_method),
        SCRATCH_TEST(a_run_that_cannot_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
