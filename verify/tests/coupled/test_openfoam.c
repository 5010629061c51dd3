// OpenFOAM's tutorials as they stand, with its own programs to mesh them and to read the results.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "verify/tests/coupled/foam_support.h"

#define FIVE_STEPS                                                                                 \
    LOCKSTEP, "run", "case", "--force", "--set", "time.steps=5", NO_TOLERANCE, WITH_CELLS

static void copy_tutorial(const char *name) {
    copy_tutorial_files(name);
    if (access("case/constant/polyMesh", F_OK) != 0)
        RUN(0, "blockMesh", "-case", "case");
}

// Where the flow in the lowest row of cells last turns forward.
static double reattachment(const char *folder) {
    size_t count = 0;
    TableCell *cells = read_cells(folder, &count);
    double lowest = HUGE_VAL;
    for (size_t at = 0; at < count; at++)
        lowest = fmin(lowest, cells[at].centre[1]);
    double place = 0;
    for (const TableCell *cell = cells; cell + 1 < cells + count; cell++)
        if (cell->centre[1] < lowest + 1e-4 && cell->velocity[0] < 0 && cell[1].velocity[0] >= 0)
            place = cell->centre[0] + (cell[1].centre[0] - cell->centre[0]) * cell->velocity[0] /
                                          (cell->velocity[0] - cell[1].velocity[0]);
    free(cells);
    return place;
}

// The references here are simpleFoam v1912's converged answers.
static void pitz_daily_reattaches_where_it_should(void **) {
    copy_tutorial("pitzDaily");
    RUN(0, LOCKSTEP, "run", "case", "--out", "out", "--ranks", "2", WITH_CELLS);
    expect_near("step heights", reattachment("out") / 0.0254, 7.02, 0.02);
}

// Its wall cells are sheared by a hundred times their height.
static void a_step_with_resolved_walls_has_its_pressure_drop(void **) {
    if (SANITIZED) // too slow
        skip();
    copy_tutorial("backwardFacingStep2D");
    RUN(0, LOCKSTEP, "run", "case", "--out", "out", WITH_CELLS);
    size_t count = 0;
    TableCell *cells = read_cells("out", &count);
    double sums[2] = {};
    for (const TableCell *cell = cells; cell < cells + count; cell++) {
        double weight = cell->centre[0] < -1.5 ? cell->volume : 0;
        sums[0] += weight * cell->pressure;
        sums[1] += weight;
    }
    free(cells);
    expect_near("pressure at the inlet", sums[0] / sums[1], -40.3, 0.03);
}

static void an_aerofoil_has_its_lift_and_drag(void **) {
    copy_tutorial("airFoil2D");
    RUN(0, LOCKSTEP, "run", "case", "--out", "out", "--set", "forces.area=1.7525", "--set",
        "flow.speed=26.003", "--set", "flow.direction=25.75 3.62 0", "--set", "flow.up=y");
    expect_near("lift", last_in_history("out", "lift"), 0.9601, 0.02);
    expect_near("drag", last_in_history("out", "drag"), 0.03005, 0.04);
}

static void openfoam_goes_on_from_the_output(void **) {
    copy_tutorial("pitzDaily");
    RUN(0, FIVE_STEPS, "--out", "out", "--ranks", "3");
    SHELL("echo 'startFrom latestTime; endTime 6; writeInterval 1;' >> out/system/controlDict");
    RUN(0, "simpleFoam", "-case", "out");
    expect_in_file("stdout", "Create mesh for time = 5");
    expect_not_in_file("stdout", "Calculating face flux");
    RUN(0, "test", "-f", "out/6/U");
}

static void binary_and_gzipped_files_give_the_same_bits(void **) {
    copy_tutorial("pitzDaily");
    SHELL("echo 'writeFormat binary;' >> case/system/controlDict; foamFormatConvert -case case");
    expect_in_file("case/constant/polyMesh/faces", "binary");
    RUN(0, FIVE_STEPS, "--out", "binary");
    // OpenFOAM rounds twice as it reads a decimal, so the text is made from its binary numbers.
    SHELL("echo 'writeFormat ascii; writePrecision 17;' >> case/system/controlDict");
    RUN(0, "foamFormatConvert", "-case", "case");
    RUN(0, FIVE_STEPS, "--out", "ascii");
    RUN(0, "cmp", "ascii/cells.csv", "binary/cells.csv");
    RUN(0, "foamToVTK", "-case", "binary", "-latestTime");
    SHELL("gzip -qr case");
    RUN(0, FIVE_STEPS, "--out", "gzipped");
    RUN(0, "cmp", "ascii/cells.csv", "gzipped/cells.csv");
}

static void expect_refusal(const char *file, const char *old, const char *replacement,
                           const char *message) {
    edit_file(file, old, replacement);
    RUN(2, FIVE_STEPS, "--out", "out");
    expect_message(file);
    expect_message(message);
    edit_file(file, replacement, old);
}

static void what_is_unsupported_is_refused_by_file_line_and_name(void **) {
    copy_tutorial("pitzDaily");
    expect_refusal("case/0/U", "noSlip", "partialSlip",
                   ":36: patch upperWall: the condition partialSlip");
    expect_refusal("case/constant/turbulenceProperties", " kEpsilon;", " v2f;", "the model v2f");
    expect_refusal("case/system/fvSchemes", "linearUpwind", "QUICK", "'QUICK' is not supported");
    expect_refusal("case/0/p", "uniform 0;", "$missing;", "missing");
    expect_refusal("case/constant/polyMesh/owner", "\n12224\n", "\nx\n", "'x'");
    RUN(2, FIVE_STEPS, "--out", "case");
    RUN(0, "test", "-f", "case/0/U");
}

int main(void) {
    if (!prepare_openfoam())
        return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        FOAM_TEST(pitz_daily_reattaches_where_it_should),
        FOAM_TEST(a_step_with_resolved_walls_has_its_pressure_drop),
        FOAM_TEST(an_aerofoil_has_its_lift_and_drag),
        FOAM_TEST(openfoam_goes_on_from_the_output),
        FOAM_TEST(binary_and_gzipped_files_give_the_same_bits),
        FOAM_TEST(what_is_unsupported_is_refused_by_file_line_and_name),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
