// The expected values are a separate evaluation of the formulas of OpenFOAM v2412 and 14.
#include <math.h>

#include "solver/turbulence/wall_functions.h"
#include "verify/tests/coupled/support.h"

enum { POINT_COUNT = 2, BLENDING_COUNT = BLENDING_TANH + 1 };

// At y+ = 6.9 and 21.9.
static const WallPoint POINTS[POINT_COUNT] = {{0.02, 0.6, 0.004, 1e-4}, {0.02, 0.6, 0.04, 1e-4}};

static void expect_close(double found, double expected) {
    if (!(fabs(found - expected) <= 1e-8 * fabs(expected)))
        fail_msg("expected %.9g, found %.9g", expected, found);
}

static void each_blending_gives_the_expected_values(void **) {
    static const double EXPECTED[POINT_COUNT][3][BLENDING_COUNT] = {
        {{0, 0, 4.78721427e-06, -3.32718109e-05, 5.36613479e-05},
         {0.005069417, 0.005069417, 0.00544967785, 0.00165799437, 0.00656665803},
         {20, 20, 24.4600627, 13.476124, 31.2762875}},
        {{6.72972461e-05, 6.72972461e-05, 7.23983293e-05, 5.94599445e-05, 0.000167297246},
         {0.160309041, 0.160309041, 0.161551814, 0.145137036, 0.180309041},
         {44.5302892, 44.5302892, 48.8154346, 42.4441981, 64.5302892}}};
    for (int point = 0; point < POINT_COUNT; point++) {
        for (TurbulentScale scale = SCALE_NONE; scale <= SCALE_FREQUENCY; scale++) {
            WallConstants wall = wall_get_defaults(scale);
            for (wall.blending = BLENDING_STEPWISE; wall.blending <= BLENDING_TANH; wall.blending++)
                expect_close(scale == SCALE_NONE
                                 ? wall_eddy_viscosity(LAW_FROM_ENERGY, &wall, POINTS[point])
                                 : wall_cell(scale, &wall, POINTS[point], 2e-5, 0.7).scale,
                             EXPECTED[point][scale][wall.blending]);
        }
    }
}

static void the_foundation_forms_give_the_expected_omega_and_production(void **) {
    static const WallCell EXPECTED[POINT_COUNT][2] = {
        {{20, 0.7}, {18.0197865, 0.236146802}},
        {{44.5302892, 0.0280424283}, {43.4534395, 0.0452076081}}};
    WallConstants wall = wall_get_defaults(SCALE_FREQUENCY);
    for (int point = 0; point < POINT_COUNT; point++) {
        for (int is_smooth = 0; is_smooth < 2; is_smooth++) {
            wall.blending = is_smooth ? BLENDING_FOUNDATION_SMOOTH : BLENDING_FOUNDATION_STEPWISE;
            WallCell cell = wall_cell(SCALE_FREQUENCY, &wall, POINTS[point], 2e-5, 0.7);
            expect_close(cell.scale, EXPECTED[point][is_smooth].scale);
            expect_close(cell.production, EXPECTED[point][is_smooth].production);
        }
    }
}

// In the log layer, `max` selects the same branch as `stepwise`, by another iteration.
static void the_velocity_based_law_agrees_between_blendings(void **) {
    WallPoint point = {0.02, 5, 0, 1e-4};
    WallConstants wall = wall_get_defaults(SCALE_NONE);
    double expected = wall_eddy_viscosity(LAW_FROM_SPEED, &wall, point);
    assert_true(expected > 0);
    wall.blending = BLENDING_MAX;
    expect_close(wall_eddy_viscosity(LAW_FROM_SPEED, &wall, point), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_blending_gives_the_expected_values),
        cmocka_unit_test(the_foundation_forms_give_the_expected_omega_and_production),
        cmocka_unit_test(the_velocity_based_law_agrees_between_blendings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
