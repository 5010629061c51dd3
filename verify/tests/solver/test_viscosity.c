// Navier-Stokes against known rates of decay, and the history against the vortex's exact integrals.
#include "verify/tests/solver/support.h"

#include "solver/base/portable_math.h"

static constexpr double AMPLITUDE = 1e-4;

// A shear wave and a wave of temperature at uniform pressure, both with |k|^2 = 2.
static FlowState small_waves(const FlowSettings *settings, Vector3 position, double) {
    double wave = AMPLITUDE * sin(position.at[0] + position.at[1]);
    return (FlowState){.density = 1 + wave,
                       .velocity = {{wave, -wave, wave}},
                       .pressure = reference_pressure(settings)};
}

// Sizes of the shear wave, and of the change in entropy, which sound does not disturb.
static void amplitudes(Simulation *simulation, double *shear, double *entropy) {
    const Geometry *geometry = &simulation->discretisation.geometry;
    const FlowSettings *flow = &simulation->settings->flow;
    const double *averages = simulation_fetch_state(simulation);
    *shear = *entropy = 0;
    for (local_index cell = 0; cell < cell_count(simulation); cell++, averages += VARIABLES) {
        const double *at = geometry->centroids[cell].at;
        double weight = geometry->shapes[cell].volume * sin(at[0] + at[1]);
        double pressure = (flow->gamma - 1) * averages[ENERGY] / reference_pressure(flow);
        *shear += weight * (averages[MOMENTUM] - averages[MOMENTUM + 1] + averages[MOMENTUM + 2]);
        *entropy += weight * (log(pressure) - flow->gamma * log(averages[DENSITY]));
    }
}

static void shear_and_heat_diffuse_at_their_rates(void **) {
    const Flow waves = {.name = "waves", .state = small_waves};
    Simulation *simulation =
        start(&waves, "mesh.shape=hybrid;mesh.jitter=0.2;mesh.divisions=24 24 1;"
                      "mesh.size=2pi 2pi 0.26;flow.reynolds=50;flow.mach=0.5;"
                      "scheme.order=5;time.end=0.5");
    double shear[2];
    double entropy[2];
    amplitudes(simulation, &shear[0], &entropy[0]);
    march(simulation);
    amplitudes(simulation, &shear[1], &entropy[1]);
    const FlowSettings *flow = &simulation->settings->flow;
    double rate = 2 / flow->reynolds * simulation->time; // over the run
    assert_below(fabs(log(shear[0] / shear[1]) / rate - 1), 0.01, "error in the rate of shear");
    assert_below(fabs(log(entropy[0] / entropy[1]) / (rate / flow->prandtl) - 1), 0.01,
                 "error in the rate of heat");
    finish(simulation);
}

static void the_vortex_starts_with_its_exact_integrals(void **) {
    Simulation *simulation = start(nullptr, "mesh.shape=hybrid;mesh.jitter=0.2;mesh.cells=50000");
    simulation_evaluate(simulation, true);
    VolumeMeans means = volume_means(simulation);
    assert_below(fabs(means.of[INTEGRAL_VOLUME] / pow(2 * PI, 3) - 1), 1e-13, "volume");
    assert_below(fabs(means.of[INTEGRAL_MASS] - 1), 1e-6, "mass");
    assert_below(fabs(means.of[INTEGRAL_KINETIC_ENERGY] * 8 - 1), 1e-3, "kinetic energy");
    assert_below(fabs(means.of[INTEGRAL_SOLENOIDAL_DISSIPATION] / (0.75 / 1600) - 1), 0.01,
                 "solenoidal dissipation");
    assert_below(means.of[INTEGRAL_DILATATIONAL_DISSIPATION] / (0.75 / 1600), 0.01,
                 "dilatational dissipation");
    finish(simulation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shear_and_heat_diffuse_at_their_rates),
        cmocka_unit_test(the_vortex_starts_with_its_exact_integrals),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
