// The fluxes at one point, and the variables that they are limited in, against their definitions.
#include "verify/tests/solver/support.h"

#include "solver/physics/basis.h"
#include "solver/physics/riemann.h"
#include "solver/physics/upwinding.h"
#include "solver/physics/viscous.h"

static const Gas AIR = {
    .gamma = 1.4, .viscosity_scale = 0.3, .sutherland_temperature = 0.4, .conduction = 5};
static const double NORMAL[DIMENSION] = {2.0 / 7, -3.0 / 7, 6.0 / 7};

static PointState random_state(int seed, double conserved[VARIABLES]) {
    conserved[DENSITY] = exp(noise(seed, 0));
    conserved[ENERGY] = exp(noise(seed, 1));
    for (int axis = 0; axis < DIMENSION; axis++) {
        double momentum = conserved[MOMENTUM + axis] = 2 * noise(seed, 2 + axis);
        conserved[ENERGY] += momentum * momentum / (2 * conserved[DENSITY]);
    }
    PointState point = {};
    set_state(&AIR, conserved, 1 / conserved[DENSITY], &point);
    return point;
}

// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, section 10.4.
static void hllc_is_toros(void **) {
    double worst = 0;
    int supersonic = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double conserved[2][VARIABLES];
        PointState sides[2];
        double u[2];
        double c[2];
        for (int k = 0; k < 2; k++) {
            sides[k] = random_state(2 * trial + k, conserved[k]);
            u[k] = dot(sides[k].velocity, NORMAL, DIMENSION);
            c[k] = sqrt(AIR.gamma * sides[k].pressure / sides[k].density);
        }
        const double s[2] = {fmin(u[0] - c[0], u[1] - c[1]), fmax(u[0] + c[0], u[1] + c[1])};
        const double m[2] = {sides[0].density * (s[0] - u[0]), sides[1].density * (s[1] - u[1])};
        double star =
            (sides[1].pressure - sides[0].pressure + m[0] * u[0] - m[1] * u[1]) / (m[0] - m[1]);
        int k = star < 0;
        bool outside_the_fan = s[0] >= 0 || s[1] <= 0;
        supersonic += outside_the_fan;

        double flux[VARIABLES];
        hllc_flux(&AIR, &sides[0], &sides[1], NORMAL, flux);
        for (int variable = 0; variable < VARIABLES; variable++) {
            double direction = variable == DENSITY  ? 0
                               : variable == ENERGY ? u[k]
                                                    : NORMAL[variable - MOMENTUM];
            double per_mass = variable == ENERGY ? star + sides[k].pressure / m[k] : direction;
            double starred = m[k] / (s[k] - star) *
                             (conserved[k][variable] / sides[k].density + (star - u[k]) * per_mass);
            double expected = conserved[k][variable] * u[k] + sides[k].pressure * direction +
                              (outside_the_fan ? 0 : s[k] * (starred - conserved[k][variable]));
            worst = worse(worst, fabs(flux[variable] - expected));
        }
    }
    assert_in_range(supersonic, 100, 1900);
    assert_below(worst, 1e-12, "largest difference");
}

static void viscous_flux_is_stokes_and_fouriers(void **) {
    const double penalty = 2.5;
    double conserved[VARIABLES];
    PointState sides[2] = {random_state(1, conserved), random_state(2, conserved)};
    double gradient[DIMENSION + 1][DIMENSION];
    for (int i = 0; i <= DIMENSION; i++) {
        double jump = i < DIMENSION ? sides[1].velocity[i] - sides[0].velocity[i]
                                    : sides[1].temperature - sides[0].temperature;
        for (int j = 0; j < DIMENSION; j++) {
            sides[0].gradient[i][j] = noise(i, j);
            sides[1].gradient[i][j] = noise(i, 10 + j);
            gradient[i][j] = (noise(i, j) + noise(i, 10 + j)) / 2 + penalty * jump * NORMAL[j];
        }
    }
    double temperature = (sides[0].temperature + sides[1].temperature) / 2;
    double mu =
        AIR.viscosity_scale * pow(temperature, 1.5) / (temperature + AIR.sutherland_temperature);
    double divergence = gradient[0][0] + gradient[1][1] + gradient[2][2];
    double flux[VARIABLES] = {};
    add_viscous_flux(&AIR, &sides[0], &sides[1], NORMAL, penalty,
                     viscosity_between(&AIR, &sides[0], &sides[1]), flux);
    for (int j = 0; j < DIMENSION; j++) {
        flux[ENERGY] += mu * AIR.conduction * gradient[DIMENSION][j] * NORMAL[j];
        for (int i = 0; i < DIMENSION; i++) {
            double stress =
                mu * (gradient[i][j] + gradient[j][i] - 2.0 / 3 * divergence * (i == j));
            flux[MOMENTUM + i] += stress * NORMAL[j];
            flux[ENERGY] += stress * NORMAL[j] * (sides[0].velocity[i] + sides[1].velocity[i]) / 2;
        }
    }
    assert_below(sqrt(dot(flux, flux, VARIABLES)), 1e-14, "difference");
}

static void euler_flux(const double conserved[VARIABLES], double flux[VARIABLES]) {
    PointState point;
    set_state(&AIR, conserved, 1 / conserved[DENSITY], &point);
    double speed = dot(point.velocity, NORMAL, DIMENSION);
    for (int variable = 0; variable < VARIABLES; variable++)
        flux[variable] = conserved[variable] * speed;
    for (int axis = 0; axis < DIMENSION; axis++)
        flux[MOMENTUM + axis] += point.pressure * NORMAL[axis];
    flux[ENERGY] += point.pressure * speed;
}

static double distance(const double a[VARIABLES], const double b[VARIABLES]) {
    double worst = 0;
    for (int variable = 0; variable < VARIABLES; variable++)
        worst = worse(worst, fabs(a[variable] - b[variable]));
    return worst;
}

static void every_solver_is_consistent_and_the_same_from_either_side(void **) {
    const double reverse[] = {-NORMAL[0], -NORMAL[1], -NORMAL[2]};
    for (int choice = 0; choice < 8; choice++) {
        Scheme scheme = {.riemann = (RiemannSolver)(choice / 2), .low_mach = choice % 2 == 1};
        double worst = 0;
        for (int trial = 0; trial < 200; trial++) {
            double conserved[VARIABLES];
            PointState right = random_state(2 * trial, conserved);
            PointState left = random_state(2 * trial + 1, conserved);
            double flux[VARIABLES];
            double expected[VARIABLES];
            riemann_flux(&AIR, &scheme, left, left, NORMAL, flux);
            euler_flux(conserved, expected);
            worst = worse(worst, distance(flux, expected));
            riemann_flux(&AIR, &scheme, left, right, NORMAL, flux);
            riemann_flux(&AIR, &scheme, right, left, reverse, expected);
            for (int variable = 0; variable < VARIABLES; variable++)
                expected[variable] = -expected[variable];
            worst = worse(worst, distance(flux, expected));
        }
        assert_below(worst, 1e-12, "solver %d, low Mach %d", choice / 2, choice % 2);
    }
}

static PointState along_normal(double density, double speed, double pressure,
                               double conserved[VARIABLES]) {
    conserved[DENSITY] = density;
    for (int axis = 0; axis < DIMENSION; axis++)
        conserved[MOMENTUM + axis] = density * speed * NORMAL[axis];
    conserved[ENERGY] = pressure / (AIR.gamma - 1) + density * speed * speed / 2;
    PointState point = {};
    set_state(&AIR, conserved, 1 / density, &point);
    return point;
}

// The two sides of a Mach 2 shock, seen from a frame in which it moves at `drift`.
static double roe_departure(double drift, bool expansion) {
    double speed = 2 * sqrt(AIR.gamma);
    double conserved[2][VARIABLES];
    const PointState sides[] = {along_normal(1, speed + drift, 1, conserved[0]),
                                along_normal(8.0 / 3, speed * 3 / 8 + drift, 4.5, conserved[1])};
    double flux[VARIABLES];
    double upwind[VARIABLES];
    roe_flux(&AIR, &sides[expansion], &sides[!expansion], NORMAL, flux);
    euler_flux(conserved[expansion != (drift < 0)], upwind);
    return distance(flux, upwind);
}

static void roe_resolves_a_moving_shock_and_breaks_up_an_expansion_shock(void **) {
    assert_below(roe_departure(0.5, false), 1e-13, "shock to the right");
    assert_below(roe_departure(-0.5, false), 1e-13, "shock to the left");
    assert_true(roe_departure(0, true) > 0.5);
}

static void the_low_mach_correction_takes_the_damping_out_of_a_slow_jump(void **) {
    double conserved[VARIABLES];
    PointState left = along_normal(1, 0.01, 1 / AIR.gamma, conserved);
    PointState right = along_normal(1, -0.01, 1 / AIR.gamma, conserved);
    double excess[2];
    for (unsigned corrected = 0; corrected < 2; corrected++) {
        double flux[VARIABLES];
        riemann_flux(&AIR, &(Scheme){.low_mach = corrected}, left, right, NORMAL, flux);
        excess[corrected] = dot(flux + MOMENTUM, NORMAL, DIMENSION) - 1 / AIR.gamma;
    }
    assert_below(fabs(excess[1] / excess[0] / 0.01 - 1), 0.05, "over the Mach number, less one");
}

// The share of a jump in pressure that is left, with these gradients of velocity on both sides.
static double jump_left(double pressure_ratio, double shear, double expansion) {
    double conserved[VARIABLES];
    PointState left = along_normal(1, 0.1, 1, conserved);
    PointState right = along_normal(1, 0.2, pressure_ratio, conserved);
    left.gradient[0][1] = right.gradient[0][1] = shear;
    left.gradient[0][0] = right.gradient[0][0] = expansion;
    relieve_upwinding(&AIR, 0.8, &left, &right);
    return (right.pressure - left.pressure) / (pressure_ratio - 1);
}

static void upwinding_is_relieved_in_vortices_alone(void **) {
    assert_below(fabs(jump_left(1.001, 1, 0) - 0.2), 1e-5, "vortex");
    assert_below(1 - jump_left(1.001, 0, 1), 1e-12, "no vorticity");
    assert_below(1 - jump_left(1.001, 1, -100), 0.01, "weak shock in a vortex");
    assert_below(1 - jump_left(2.1, 1, 0), 1e-12, "strong jump in a vortex");
}

// A change in one characteristic variable must be an eigenvector of the flux's Jacobian.
static void characteristic_variables_travel_alone(void **) {
    const double step = 1e-6;
    double worst = 0;
    for (int trial = 0; trial < 100 * VARIABLES; trial++) {
        double conserved[2][VARIABLES];
        PointState point = random_state(trial, conserved[0]);
        Basis basis;
        set_basis(&AIR, conserved[0], NORMAL, &basis);
        int wave = trial % VARIABLES;
        double change[VARIABLES] = {};
        change[wave] = 1;
        from_basis(&basis, change);
        double fluxes[2][VARIABLES];
        for (int variable = 0; variable < VARIABLES; variable++) {
            conserved[1][variable] = conserved[0][variable] + step * change[variable];
            conserved[0][variable] -= step * change[variable];
        }
        euler_flux(conserved[0], fluxes[0]);
        euler_flux(conserved[1], fluxes[1]);
        for (int variable = 0; variable < VARIABLES; variable++)
            change[variable] = (fluxes[1][variable] - fluxes[0][variable]) / (2 * step);
        to_basis(&basis, change);
        double expected[VARIABLES] = {};
        expected[wave] = dot(point.velocity, NORMAL, DIMENSION) +
                         sound_speed(&AIR, &point) * ((wave == ENERGY) - (wave == MOMENTUM));
        worst = worse(worst, distance(change, expected));
    }
    assert_below(worst, 1e-5, "largest difference");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hllc_is_toros),
        cmocka_unit_test(viscous_flux_is_stokes_and_fouriers),
        cmocka_unit_test(every_solver_is_consistent_and_the_same_from_either_side),
        cmocka_unit_test(roe_resolves_a_moving_shock_and_breaks_up_an_expansion_shock),
        cmocka_unit_test(the_low_mach_correction_takes_the_damping_out_of_a_slow_jump),
        cmocka_unit_test(upwinding_is_relieved_in_vortices_alone),
        cmocka_unit_test(characteristic_variables_travel_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
