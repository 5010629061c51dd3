// What must not change as the flow is marched.
#include "verify/tests/solver/support.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/simulation/averages.h"

static void a_uniform_flow_stays_uniform_on_warped_cells(void **) {
    for (size_t shape = 0; shape < COUNT_OF(BOX_SHAPES); shape++) {
        for (int order = 3; order <= 5; order++) {
            Simulation *simulation = start(nullptr,
                                           "flow.initial=uniform;mesh.shape=%s;mesh.cells=300;mesh."
                                           "jitter=0.2;scheme.order=%d;time.steps=20",
                                           BOX_SHAPES[shape], order);
            march(simulation);
            size_t count = (size_t)cell_count(simulation) * VARIABLES;
            double *uniform = NEW(double, count);
            flow_averages(&simulation->discretisation, &simulation->settings->flow, 0, uniform);
            const double *averages = simulation_fetch_state(simulation);
            double worst = 0;
            for (size_t i = 0; i < count; i++)
                worst = worse(worst, fabs(averages[i] - uniform[i % VARIABLES]));
            assert_below(worst, 5e-14, "%s, order %d", BOX_SHAPES[shape], order);
            free(uniform);
            finish(simulation);
        }
    }
}

static VolumeMeans measure(Simulation *simulation) {
    simulation_evaluate(simulation, true);
    return volume_means(simulation);
}

static void mass_and_energy_do_not_drift_in_100_steps(void **) {
    const char *const cases[] = {"mesh.shape=hex;scheme.order=5", "mesh.shape=tet;scheme.order=3",
                                 "mesh.shape=hybrid;scheme.order=4",
                                 (WALLED ";mesh.shape=hybrid;scheme.order=3")};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation *simulation = start(
            nullptr, "%s;mesh.cells=800;mesh.jitter=0.2;time.steps=100;time.end=1000", cases[i]);
        VolumeMeans before = measure(simulation);
        march(simulation);
        VolumeMeans after = measure(simulation);
        assert_int_equal(simulation->steps, 100);
        assert_true(after.of[INTEGRAL_KINETIC_ENERGY] < 0.99 * before.of[INTEGRAL_KINETIC_ENERGY]);
        for (Integral kept = INTEGRAL_MASS; kept <= INTEGRAL_ENERGY; kept++)
            assert_below(fabs(after.of[kept] / before.of[kept] - 1), 1e-13, "case %zu, %s", i,
                         kept == INTEGRAL_MASS ? "mass" : "energy");
        finish(simulation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_uniform_flow_stays_uniform_on_warped_cells),
        cmocka_unit_test(mass_and_energy_do_not_drift_in_100_steps),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
