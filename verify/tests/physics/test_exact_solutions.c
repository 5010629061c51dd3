// The solutions that the physics checks go by, against published values.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "verify/physics/exact.h"

#undef fail // cmocka has a macro of the same name
#include <cmocka.h>

static void expect_near(double value, double wanted, double share) {
    if (!(fabs(value - wanted) <= share * fabs(wanted)))
        fail_msg("%.8g is not within %g of %.8g", value, share, wanted);
}

// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics.
static void sods_plateaus_and_waves(void **) {
    Riemann sod = riemann_solve(1.4, (TubeState){1, 0, 1}, (TubeState){0.125, 0, 0.1});
    expect_near(sod.pressure, 0.30313, 2e-5);
    expect_near(sod.velocity, 0.92745, 2e-5);
    const double rays[][2] = {{-1.19, 1},       {-0.07, 0.42632}, {0.927, 0.42632},
                              {0.928, 0.26557}, {1.752, 0.26557}, {1.753, 0.125}};
    for (size_t at = 0; at < sizeof rays / sizeof *rays; at++)
        expect_near(riemann_density(&sod, rays[at][0]), rays[at][1], 2e-5);
}

// While no wave has reached an end, the mass changes by what flows in there.
static void every_pattern_of_waves_keeps_its_mass(void **) {
    const TubeState problems[][2] = {{{0.445, 0.698, 3.528}, {0.5, 0, 0.571}},
                                     {{1, -2, 0.4}, {1, 2, 0.4}},
                                     {{1, 3, 0.5}, {2, -1, 1}},
                                     {{0.125, 0, 0.1}, {1, 0, 1}}};
    const double reach = 5;
    const int samples = 100000;
    for (size_t at = 0; at < sizeof problems / sizeof *problems; at++) {
        TubeState left = problems[at][0];
        TubeState right = problems[at][1];
        Riemann solution = riemann_solve(1.4, left, right);
        double mass = 0;
        for (int sample = 0; sample < samples; sample++)
            mass += riemann_density(&solution, reach * ((2 * sample + 1.0) / samples - 1));
        expect_near(mass * 2 * reach / samples,
                    left.density * (reach + left.velocity) +
                        right.density * (reach - right.velocity),
                    1e-4);
    }
}

// Kamm and Timmes's standard blasts reach 0.75 and 1 at time 1.
static void sedovs_radii_and_mass(void **) {
    const double blasts[][2] = {{0.311357, 0.75}, {0.851072, 1}};
    for (int dimension = 2; dimension <= 3; dimension++) {
        Sedov sedov = sedov_solve(1.4, dimension);
        const double *blast = blasts[dimension - 2];
        expect_near(pow(blast[0] / sedov.energy_constant, 1.0 / (dimension + 2)), blast[1], 2e-5);
        double mass = 0; // over that of the gas swept up
        for (int shell = 100; shell < 1000; shell++) {
            double radius = (shell + 0.5) / 1000;
            mass += columns_interpolate(&sedov.profile, 1, radius) * dimension *
                    pow(radius, dimension - 1) / 1000;
        }
        expect_near(mass, 1, 3e-3);
        columns_free(&sedov.profile);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sods_plateaus_and_waves),
                                       cmocka_unit_test(every_pattern_of_waves_keeps_its_mass),
                                       cmocka_unit_test(sedovs_radii_and_mass)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
