// What every scheme must do, whatever its order and parts.
#include "verify/tests/solver/support.h"

#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/base/portable_math.h"
#include "solver/simulation/averages.h"

// Between them, every choice of every key.
static const char *const SCHEMES[] = {
    "scheme.order=1;time.method=forward-euler",
    "scheme.order=2;scheme.limiter=venkatakrishnan;scheme.gradients=green-gauss;scheme.riemann=roe",
    "scheme.order=2;scheme.variables=characteristic;time.method=ssp-rk2;scheme.riemann=hll",
    ("scheme.order=3;scheme.reconstruction=muscl;scheme.limiter=extended-bounds;"
     "scheme.variables=primitive"),
    "scheme.order=3;scheme.reconstruction=weno;scheme.variables=characteristic;time.method=ssp-rk3",
    "scheme.order=4;scheme.reconstruction=mood;scheme.riemann=rusanov;flow.viscosity=constant",
    "scheme.order=3;scheme.reconstruction=cweno;scheme.sectors=linear;scheme.low_mach=yes",
    "scheme.order=4",
    "scheme.order=6;scheme.variables=primitive",
};

#define SMALL_BOX "mesh.shape=hybrid;mesh.divisions=4 4 4;mesh.jitter=0.15"

// A dense, hot ball in a shear. The first scalar marks it, and the second is uniform.
static FlowState ball(const FlowSettings *settings, Vector3 position, double) {
    Vector3 at = vector_scale(1 / settings->length, position);
    Vector3 offset = vector_subtract(at, (Vector3){{2, 2, 2}});
    bool inside = vector_length(offset) < 1.3;
    return (FlowState){
        .density = settings->density * (inside ? 3 : 1),
        .velocity = vector_scale(settings->speed, (Vector3){{cos(at.at[1] * PI / 2), 0.3, -0.2}}),
        .pressure = reference_pressure(settings) * (inside ? 5 : 1),
        .fractions = {inside, 0.375}};
}

static const Flow BALL = {.name = "ball", .state = ball};

static Simulation *start_ball(const char *scheme, double length, double density, double speed) {
    return start(&BALL,
                 SMALL_BOX ";%s;flow.scalars=2;flow.reynolds=100;time.end=none;time.steps=4;"
                           "mesh.size=%g %g %g;flow.length=%g;flow.density=%g;flow.speed=%g",
                 scheme, 4 * length, 4 * length, 4 * length, length, density, speed);
}

static void other_units_scale_the_answer_and_change_no_other_bit(void **) {
    const double length = 1.0 / 64, density = 16, speed = 256;
    for (size_t at = 0; at < COUNT_OF(SCHEMES); at++) {
        Simulation *plain = start_ball(SCHEMES[at], 1, 1, 1);
        Simulation *scaled = start_ball(SCHEMES[at], length, density, speed);
        march(plain);
        march(scaled);
        const double *expected = simulation_fetch_state(plain);
        const double *found = simulation_fetch_state(scaled);
        int different = scaled->time != plain->time * length / speed;
        for (int i = 0; i < cell_count(plain) * plain->variables; i++) {
            int variable = i % plain->variables;
            double unit = variable == ENERGY                        ? density * speed * speed
                          : variable > DENSITY && variable < ENERGY ? density * speed
                                                                    : density;
            different += found[i] != expected[i] * unit;
        }
        assert_below(different, 1, "%s: values that differ", SCHEMES[at]);
        finish(plain);
        finish(scaled);
    }
}

static double total(Simulation *simulation, int variable) {
    const double *averages = simulation_fetch_state(simulation);
    long double sum = 0;
    for (local_index cell = 0; cell < cell_count(simulation); cell++)
        sum += simulation->discretisation.geometry.shapes[cell].volume *
               averages[cell * simulation->variables + variable];
    return (double)sum;
}

static void totals_are_kept_and_a_uniform_scalar_stays_uniform(void **) {
    for (size_t at = 0; at < COUNT_OF(SCHEMES); at++) {
        Simulation *simulation = start_ball(SCHEMES[at], 1, 1, 1);
        double before[VARIABLES + 2];
        for (int variable = 0; variable < VARIABLES + 2; variable++)
            before[variable] = total(simulation, variable);
        march(simulation);
        double drift = 0;
        for (int variable = 0; variable < VARIABLES + 2; variable++)
            drift = worse(drift, fabs(total(simulation, variable) - before[variable]));
        assert_below(drift / before[DENSITY], 1e-14, "%s: drift", SCHEMES[at]);

        const double *averages = simulation_fetch_state(simulation);
        double stray = 0;
        for (local_index cell = 0; cell < cell_count(simulation); cell++, averages += VARIABLES + 2)
            stray = worse(stray, fabs(averages[VARIABLES + 1] / averages[DENSITY] - 0.375));
        assert_below(stray, 1e-13, "%s: scalar", SCHEMES[at]);
        finish(simulation);
    }
}

// Scalar 0 is a wave along x, in a stream along x.
static FlowState dyed_stream(const FlowSettings *settings, Vector3 position, double time) {
    double decay = exp(-time / (settings->reynolds * settings->schmidt));
    return (FlowState){.density = 1,
                       .velocity = {{1}},
                       .pressure = reference_pressure(settings),
                       .fractions = {0.5 + 0.25 * decay * sin(position.at[0] - time)}};
}

static double scalar_error(int order, int divisions) {
    static const Flow DYED = {.name = "dyed", .state = dyed_stream};
    double width = 4 * PI / divisions;
    Simulation *simulation =
        start(&DYED,
              "mesh.divisions=%d 2 2;mesh.size=2pi %.17g %.17g;scheme.order=%d;"
              "flow.scalars=1;flow.reynolds=50;flow.schmidt=0.5;time.end=1;"
              "flow.viscosity=constant",
              divisions, width, width, order);
    march(simulation);
    double *exact = NEW(double, cell_count(simulation) * simulation->variables);
    flow_averages(&simulation->discretisation, &simulation->flow, simulation->time, exact);
    const double *found = simulation_fetch_state(simulation);
    double sum = 0;
    for (int i = VARIABLES; i < cell_count(simulation) * simulation->variables; i += VARIABLES + 1)
        sum += fabs(found[i] - exact[i]) / cell_count(simulation);
    free(exact);
    finish(simulation);
    return sum;
}

static void a_scalar_is_carried_and_diffused_to_the_design_order_less_one(void **) {
    for (int order = 3; order <= 5; order++)
        assert_below(order - log2(scalar_error(order, 24) / scalar_error(order, 48)), 1.1,
                     "order %d, shortfall", order);
}

// Two streams that part at Mach 20, and meet again across the periodic sides.
static FlowState parting(const FlowSettings *, Vector3 position, double) {
    double speed = position.at[0] + 0.3 * position.at[1] < 2.6 ? -20 : 20;
    return (FlowState){.density = 1, .velocity = {{speed}}, .pressure = 1 / 1.4};
}

static void density_and_pressure_stay_positive_next_to_a_vacuum(void **) {
    const Flow flow = {.name = "parting", .state = parting};
    int64_t repeated = 0;
    for (size_t at = 0; at < COUNT_OF(SCHEMES); at++) {
        Simulation *simulation = start(
            &flow, SMALL_BOX ";mesh.size=4 4 4;%s;flow.reynolds=1e6;time.end=0.06", SCHEMES[at]);
        march(simulation);
        const double *averages = simulation_fetch_state(simulation);
        double thinnest = 1;
        for (local_index cell = 0; cell < cell_count(simulation); cell++, averages += VARIABLES) {
            assert_true(averages[DENSITY] > 0);
            double momentum = hypot(averages[1], hypot(averages[2], averages[3]));
            assert_true(2 * averages[DENSITY] * averages[ENERGY] > momentum * momentum);
            thinnest = fmin(thinnest, averages[DENSITY]);
        }
        assert_below(thinnest, 0.5, "%s, %d of %d steps repeated: least density", SCHEMES[at],
                     (int)simulation->repeated_steps, (int)simulation->steps);
        repeated += simulation->repeated_steps;
        finish(simulation);
    }
    assert_true(repeated > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_units_scale_the_answer_and_change_no_other_bit),
        cmocka_unit_test(totals_are_kept_and_a_uniform_scalar_stays_uniform),
        cmocka_unit_test(a_scalar_is_carried_and_diffused_to_the_design_order_less_one),
        cmocka_unit_test(density_and_pressure_stay_positive_next_to_a_vacuum),
    };
    return cmocka_run_group_tests(tests, start_mpi, stop_mpi);
}
