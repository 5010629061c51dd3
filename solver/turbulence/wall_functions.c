#include "solver/turbulence/wall_functions.h"

#include <math.h>

WallConstants wall_get_defaults(TurbulentScale scale) {
    return (WallConstants){.c_mu = C_MU,
                           .kappa = 0.41,
                           .e = 9.8,
                           .beta1 = 0.075,
                           .power = scale == SCALE_NONE ? 4 : 2,
                           .blending =
                               scale == SCALE_FREQUENCY ? BLENDING_BINOMIAL : BLENDING_STEPWISE};
}

// The two laws cross at a y+ near 11, and at one below 1 that means nothing.
static bool in_log_layer(const WallConstants *wall, double y_plus) {
    return y_plus * wall->kappa > 1 && y_plus * wall->kappa > log(wall->e * y_plus);
}

// A switch between the layers makes epsilon, omega and the production of k jump, so a cell at the
// switch can have no steady state. The switch is therefore a linear ramp from 0 to 1 in a narrow
// band of y+. Its half-width is in the ratio of y+ to the log law's u+, which is 1 at the switch.
static double compute_log_layer_weight(const WallConstants *wall, double y_plus) {
    static constexpr double HALF_WIDTH = 0.05;
    if (y_plus * wall->kappa <= 1)
        return 0;
    double ratio = y_plus * wall->kappa / log(fmax(wall->e * y_plus, 1 + 1e-4));
    return fmax(0, fmin(0.5 + (ratio - 1) / (2 * HALF_WIDTH), 1));
}

static double friction_from_energy(const WallConstants *wall, WallPoint point) {
    return sqrt(sqrt(wall->c_mu) * point.energy);
}

// The log law's u+, kept positive at small y+.
static double compute_log_law(const WallConstants *wall, double y_plus) {
    return log(fmax(wall->e * y_plus, 1 + 1e-4)) / wall->kappa;
}

static double compute_power_sum(double first, double second, double power) {
    return power == 2 ? hypot(first, second)
                      : pow(pow(first, power) + pow(second, power), 1 / power);
}

// `scale` names the blended quantity as for wall_get_defaults. The exponential form is that of
// Popovac and Hanjalic (2007), and tanh that of Knopp et al. (2006), as OpenFOAM v2412 has them.
static double blend_layers(TurbulentScale scale, const WallConstants *wall, double y_plus,
                           double viscous_value, double log_value) {
    double fourth_power = y_plus * y_plus * y_plus * y_plus;
    switch (wall->blending) {
    case BLENDING_MAX:
        return fmax(viscous_value, log_value);
    case BLENDING_BINOMIAL:
        return compute_power_sum(viscous_value, log_value, wall->power);
    case BLENDING_EXPONENTIAL: {
        double exponent = scale == SCALE_DISSIPATION ? 0.001 * fourth_power / (1 + y_plus)
                                                     : 0.01 * fourth_power / (1 + 5 * y_plus);
        return viscous_value * exp(-exponent) + log_value * exp(-1 / (exponent + 1e-150));
    }
    case BLENDING_TANH: {
        double weight = tanh(1e-4 * fourth_power);
        return weight * (viscous_value + log_value) +
               (1 - weight) * compute_power_sum(viscous_value, log_value, 1.2);
    }
    default: {
        double weight = compute_log_layer_weight(wall, y_plus);
        return weight * log_value + (1 - weight) * viscous_value;
    }
    }
}

// Solves y+ u+ = reynolds for y+ with the log law alone, by Newton's method on a convex function.
static double solve_log_law_y_plus(const WallConstants *wall, double reynolds) {
    double y_plus = fmax(11, 1 / wall->e);
    for (int iteration = 0; iteration < 12; iteration++)
        y_plus = (wall->kappa * reynolds + y_plus) / (1 + log(wall->e * y_plus));
    return y_plus;
}

static double y_plus_of(WallLaw law, const WallConstants *wall, double u_plus, double reynolds) {
    double x = wall->kappa * u_plus;
    if (law == LAW_SPALDING)
        return u_plus + (expm1(x) - x * x * (0.5 + x / 6) - x) / wall->e;
    if (law == LAW_FROM_SPEED)
        return x > 1 ? fmax(u_plus, exp(x) / wall->e) : u_plus;
    // The viscous u+ is y+, and the log law's is taken at the y+ that this u+ implies.
    double log_law = log(fmax(wall->e * reynolds / u_plus, 1 + 1e-4)) / wall->kappa;
    double rest = 1 - pow(u_plus / log_law, wall->power);
    return rest > 0 ? u_plus * pow(rest, -1 / wall->power) : HUGE_VAL;
}

// u+ y+ is the cell's Reynolds number, and grows with u+, which is at most y+.
static double solve_u_plus(WallLaw law, const WallConstants *wall, double reynolds) {
    double low = 0;
    double high = fmin(sqrt(reynolds), 200);
    for (int halving = 0; halving < 44; halving++) {
        double middle = (low + high) / 2;
        *(middle * y_plus_of(law, wall, middle, reynolds) < reynolds ? &low : &high) = middle;
    }
    return high;
}

double wall_eddy_viscosity(WallLaw law, const WallConstants *wall, WallPoint point) {
    double reynolds = point.speed * point.distance / point.viscosity;
    if (wall->blending != BLENDING_STEPWISE) {
        double y_plus = law == LAW_FROM_ENERGY
                            ? friction_from_energy(wall, point) * point.distance / point.viscosity
                            : solve_log_law_y_plus(wall, reynolds);
        return point.viscosity *
               (blend_layers(SCALE_NONE, wall, y_plus, 1, y_plus / compute_log_law(wall, y_plus)) -
                1);
    }
    if (law == LAW_FROM_ENERGY) {
        double y_plus = friction_from_energy(wall, point) * point.distance / point.viscosity;
        return in_log_layer(wall, y_plus)
                   ? point.viscosity * (y_plus * wall->kappa / log(wall->e * y_plus) - 1)
                   : 0;
    }
    if (!(reynolds > 1e-3))
        return 0;
    double u_plus = solve_u_plus(law, wall, reynolds);
    return point.viscosity * fmax(reynolds / (u_plus * u_plus) - 1, 0);
}

// openfoam.org keeps the model's production in the viscous sublayer.
static WallCell compute_foundation_omega(const WallConstants *wall, WallPoint point,
                                         double viscous_omega, double cell_production) {
    double energy_friction = friction_from_energy(wall, point);
    double y_plus = energy_friction * point.distance / point.viscosity;
    double laminar = wall->blending == BLENDING_FOUNDATION_SMOOTH
                         ? exp(-point.distance * sqrt(point.energy) / point.viscosity / 11)
                         : 1 - compute_log_layer_weight(wall, y_plus);
    if (laminar == 1)
        return (WallCell){viscous_omega, cell_production};
    double friction = sqrt(laminar * point.viscosity * point.speed / point.distance +
                           (1 - laminar) * energy_friction * energy_friction);
    double log_omega = friction / (sqrt(wall->c_mu) * wall->kappa * point.distance);
    double u_plus = fmax(fabs(log(wall->e * y_plus)), 1e-4) / wall->kappa;
    double stress = friction * point.speed / u_plus;
    double log_production = stress * stress / (point.viscosity * wall->kappa * y_plus);
    return (WallCell){laminar * viscous_omega + (1 - laminar) * log_omega,
                      laminar * cell_production + (1 - laminar) * log_production};
}

WallCell wall_cell(TurbulentScale scale, const WallConstants *wall, WallPoint point,
                   double eddy_viscosity, double cell_production) {
    double friction = friction_from_energy(wall, point);
    double shear = friction / (wall->kappa * point.distance);
    double production = (point.viscosity + eddy_viscosity) * point.speed / point.distance * shear;
    double diffusion = point.viscosity / (point.distance * point.distance);
    double y_plus = friction * point.distance / point.viscosity;
    double log_layer_production = compute_log_layer_weight(wall, y_plus) * production;
    bool is_stepwise = wall->blending == BLENDING_STEPWISE;
    if (scale == SCALE_DISSIPATION) {
        double log_epsilon = friction * friction * shear;
        return (WallCell){
            is_stepwise && !wall->has_low_re_correction
                ? log_epsilon
                : blend_layers(scale, wall, y_plus, 2 * point.energy * diffusion, log_epsilon),
            wall->has_low_re_correction ? log_layer_production : production};
    }
    double viscous_omega = 6 * diffusion / wall->beta1;
    if (wall->blending >= BLENDING_FOUNDATION_STEPWISE)
        return compute_foundation_omega(wall, point, viscous_omega, cell_production);
    return (WallCell){blend_layers(scale, wall, y_plus, viscous_omega, shear / sqrt(wall->c_mu)),
                      is_stepwise ? log_layer_production : production};
}
