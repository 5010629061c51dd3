#include "verify/physics/exact.h"

#include <math.h>

#include "solver/base/portable_math.h"

static double sound_speed(double gamma, TubeState state) {
    return sqrt(gamma * state.pressure / state.density);
}

static double shock_mach(double gamma, double pressure_ratio) {
    return sqrt(((gamma + 1) * pressure_ratio + gamma - 1) / (2 * gamma));
}

// The speed that gas gains along a wave's direction of travel as that takes it to `pressure`.
static double speed_gain(double gamma, TubeState state, double pressure) {
    double ratio = pressure / state.pressure;
    return sound_speed(gamma, state) *
           (ratio > 1 ? (ratio - 1) / (gamma * shock_mach(gamma, ratio))
                      : 2 / (gamma - 1) * (pow(ratio, (gamma - 1) / (2 * gamma)) - 1));
}

// Rises with the pressure, and is 0 where both sides meet at one speed.
static double gap(double gamma, TubeState left, TubeState right, double pressure) {
    return right.velocity + speed_gain(gamma, right, pressure) - left.velocity +
           speed_gain(gamma, left, pressure);
}

Riemann riemann_solve(double gamma, TubeState left, TubeState right) {
    double low = 0;
    double high = fmax(left.pressure, right.pressure);
    while (gap(gamma, left, right, high) < 0)
        high *= 2;
    for (int halving = 0; halving < 200; halving++) {
        double middle = (low + high) / 2;
        *(gap(gamma, left, right, middle) < 0 ? &low : &high) = middle;
    }
    return (Riemann){gamma, {left, right}, low, right.velocity + speed_gain(gamma, right, low)};
}

Riemann riemann_of_flow(const FlowSettings *flow) {
    TubeState sides[2];
    for (int side = 0; side < 2; side++) {
        FlowState state;
        flow_states_at(flow, 1, &(Vector3){{side}}, 0, &state);
        sides[side] = (TubeState){state.density, state.velocity.at[0], state.pressure};
    }
    return riemann_solve(flow->gamma, sides[0], sides[1]);
}

double riemann_density(const Riemann *solution, double speed) {
    double gamma = solution->gamma;
    bool right = speed > solution->velocity;
    TubeState outer = solution->sides[right];
    double ratio = solution->pressure / outer.pressure;
    // The Mach number of the ray against the undisturbed gas, outwards.
    double mach = (right ? 1 : -1) * (speed - outer.velocity) / sound_speed(gamma, outer);
    if (ratio > 1)
        return outer.density *
               (mach > shock_mach(gamma, ratio)
                    ? 1
                    : ((gamma + 1) * ratio + gamma - 1) / ((gamma - 1) * ratio + gamma + 1));
    double in_fan = pow(fmax(2 + (gamma - 1) * mach, 0) / (gamma + 1), 2 / (gamma - 1));
    return outer.density * fmin(1, fmax(in_fan, pow(ratio, 1 / gamma)));
}

double riemann_shock_mach(const Riemann *solution) {
    return shock_mach(solution->gamma, solution->pressure / solution->sides[1].pressure);
}

// Functions of s = r / radius, in units of the shock's speed and the outer density. The last is the
// energy between s and the shock, for a unit solid angle.
enum { SPEED, DENSITY, PRESSURE, ENERGY, UNKNOWNS };

typedef struct {
    double of[UNKNOWNS];
} Similar;

// The Euler equations for a flow that only changes its scale, with radius ~ t^(2 / (dimension +
// 2)).
static Similar similar_slopes(double gamma, int dimension, double s, Similar state) {
    double speed = state.of[SPEED];
    double drift = speed - s;
    double temperature = state.of[PRESSURE] / state.of[DENSITY];
    double spreading = (dimension - 1) * speed / s;
    double slope = (dimension * speed * drift / 2 - temperature * (dimension - gamma * spreading)) /
                   (drift * drift - gamma * temperature);
    double energy = state.of[DENSITY] * speed * speed / 2 + state.of[PRESSURE] / (gamma - 1);
    return (Similar){
        {[SPEED] = slope,
         [DENSITY] = -state.of[DENSITY] * (slope + spreading) / drift,
         [PRESSURE] = state.of[PRESSURE] * (dimension - gamma * (slope + spreading)) / drift,
         [ENERGY] = -energy * pow(s, dimension - 1)}};
}

static Similar advanced(Similar state, double step, Similar slopes) {
    for (int at = 0; at < UNKNOWNS; at++)
        state.of[at] += step * slopes.of[at];
    return state;
}

// From the shock inwards by the classical Runge-Kutta method. The centre is singular, and the core
// about it holds next to no mass at a uniform pressure.
Sedov sedov_solve(double gamma, int dimension) {
    enum { ROWS = 190, STEPS_PER_ROW = 20 };
    const int steps = ROWS * STEPS_PER_ROW;
    const double core = 0.05;
    const double step = (core - 1) / steps;
    Similar state = {{2 / (gamma + 1), (gamma + 1) / (gamma - 1), 2 / (gamma + 1), 0}};
    double rows[ROWS][2];
    for (int at = 0; at < steps; at++) {
        double s = 1 + at * step;
        if (at % STEPS_PER_ROW == 0) {
            double *row = rows[ROWS - 1 - at / STEPS_PER_ROW];
            row[0] = s;
            row[1] = state.of[DENSITY];
        }
        Similar start = state;
        Similar slopes = {};
        for (int stage = 0; stage < 4; stage++) {
            double ahead = step * (const double[]){0, 0.5, 0.5, 1}[stage];
            slopes = similar_slopes(gamma, dimension, s + ahead, advanced(start, ahead, slopes));
            state = advanced(state, step / (stage % 3 ? 3 : 6), slopes);
        }
    }
    double energy =
        state.of[ENERGY] + state.of[PRESSURE] / (gamma - 1) * pow(core, dimension) / dimension;
    double exponent = 2.0 / (dimension + 2);
    return (Sedov){2 * PI * (dimension - 1) * exponent * exponent * energy,
                   columns_of((const double *)rows, ROWS, 2)};
}
