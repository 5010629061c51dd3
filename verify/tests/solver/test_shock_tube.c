// Sod's problem with the default settings, against its exact solution.
#include "verify/tests/solver/support.h"

static constexpr double END = 0.2;
static constexpr double JUMP = 1 - 0.125;

// Wave speeds and plateaus from Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics.
static double exact_density(double x) {
    double speed = (x - 0.5) / END;
    double sound = sqrt(1.4);
    if (speed < -sound)
        return 1;
    if (speed < -0.07027)
        return pow((2 - 0.4 * speed / sound) / 2.4, 5);
    return speed < 0.92745 ? 0.42632 : speed < 1.75216 ? 0.26557 : 0.125;
}

// The exact density falls with x, so the range that it takes near a cell is known from two points.
// Leaving that range is an overshoot, at any of the waves.
static void density_overshoots_by_under_five_percent(void **) {
    const double near = 0.05;
    const char *const meshes[] = {"mesh.shape=hex", "mesh.shape=tet;mesh.jitter=0.2",
                                  "mesh.shape=hybrid;mesh.jitter=0.2"};
    for (size_t mesh = 0; mesh < COUNT_OF(meshes); mesh++) {
        for (int order = 3; order <= 5; order++) {
            Simulation *simulation =
                start(nullptr,
                      "flow.initial=sod;flow.equations=euler;mesh.size=2 0.04 0.04;"
                      "mesh.divisions=100 2 2;%s;scheme.order=%d;time.end=%g",
                      meshes[mesh], order, END);
            march(simulation);
            const double *averages = simulation_fetch_state(simulation);
            double overshoot = 0;
            double error = 0;
            for (local_index cell = 0; cell < cell_count(simulation);
                 cell++, averages += VARIABLES) {
                double x = 1 - fabs(simulation->discretisation.geometry.centroids[cell].at[0] - 1);
                overshoot = worse(overshoot, averages[DENSITY] - exact_density(x - near));
                overshoot = worse(overshoot, exact_density(x + near) - averages[DENSITY]);
                error += fabs(averages[DENSITY] - exact_density(x)) / cell_count(simulation);
            }
            assert_below(100 * overshoot / JUMP, 5, "%s, order %d, overshoot %%", meshes[mesh],
                         order);
            assert_below(error, 0.015, "    mean error");
            finish(simulation);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(density_overshoots_by_under_five_percent)};
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
