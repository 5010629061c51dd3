// A specialised build compiles what its case needs, and refuses other cases.
#include <string.h>

#include "solver/case/scheme.h"
#include "solver/kernels/kernels.h"
#include "solver/kernels/loops.h"

#include "verify/tests/harness/support.h"

const Kernels kernels_3d_3;

static void expect_refusal(const char *setting, const char *message) {
    Error error = {};
    Case settings;
    assert_true(case_read(SHIPPED "/cases/tgv.ini", 1, &setting, &settings, &error));
    Sizes sizes = case_sizes(&settings, box_dimension(settings.mesh.box.shape));
    bool viscous = settings.flow.equations == EQUATIONS_NAVIER_STOKES;
    assert_int_equal(build_serves(&settings.scheme, sizes, viscous, &error), !message);
    assert_int_equal(error.status, message ? STATUS_NOT_RUN : STATUS_PASSED);
    assert_non_null(strstr(error.message, message ? message : ""));
    case_free(&settings);
}

static void another_case_is_refused_only_if_it_needs_other_kernels(void **) {
    expect_refusal("mesh.shape=tet", nullptr);
    expect_refusal("scheme.riemann=roe", nullptr);
    expect_refusal("scheme.order=5", "for order 5 in 3D: it was configured with LOCKSTEP_CASE=tgv");
    expect_refusal("mesh.shape=quad", "for order 4 in 2D");
    expect_refusal("flow.equations=euler", "these equations and this scheme");
    expect_refusal("scheme.sectors=linear", "these equations and this scheme");
    expect_refusal("flow.scalars=1", "these equations and this scheme");
}

// Not in the scratch folder: HDF5's compiler wrapper fails on a path with a space.
static const char TREE[] = BUILD_FOLDER "/specialised";

static void configure(int code, const char *option) {
    RUN(code, CMAKE, "-S", SOURCE_FOLDER, "-B", TREE, ("-DCMAKE_C_COMPILER=" COMPILER),
        "-DLOCKSTEP_DEVICES=", "-DLOCKSTEP_VARIANTS=flat-cpu", option);
}

static void the_case_decides_what_is_compiled(void **) {
    if (SANITIZED) // CMake is not what the sanitizers are for
        skip();
    RUN(0, "rm", "-rf", TREE);
    RUN(0, "ln", "-s", TREE, "tree");
    configure(0, "-DLOCKSTEP_CASE=kelvin-helmholtz");
    expect_in_file("tree/solver/instances.h", "(row) row(2, 3)\n");
    assert_int_equal(count_in_file("tree/compile_commands.json", "instance.c\""),
                     2); // in the command, and as its file
    expect_in_file("tree/compile_commands.json",
                   "-DLOCKSTEP_LOOPS=4 "); // a scalar: the general fit
    configure(1, "-DLOCKSTEP_DEGREES=2,7");
    expect_in_file("stderr", "LOCKSTEP_DEGREES is '2,7'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_case_is_refused_only_if_it_needs_other_kernels),
        SCRATCH_TEST(the_case_decides_what_is_compiled),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
