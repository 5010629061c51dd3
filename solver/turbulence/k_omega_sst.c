// The k-omega SST model (Menter, Kuntz and Langtry, 2003).
#include <math.h>

#include "solver/turbulence/model.h"

// Of each pair, the first holds near walls and the second away from them.
enum { ALPHA_K, ALPHA_OMEGA = 2, GAMMA = 4, BETA = 6, BETA_STAR = 8, A1, B1, C1 };
enum { K, OMEGA };

static double eddies_over_distance(const double *c, const TurbulentPoint *point) {
    return sqrt(point->values[K]) / (c[BETA_STAR] * point->values[OMEGA] * point->wall_distance);
}

static double viscous_share(const TurbulentPoint *point) {
    return 500 * point->viscosity /
           (point->wall_distance * point->wall_distance * point->values[OMEGA]);
}

// k over the eddy viscosity: omega, unless the shear stress is at its limit.
static double limited_frequency(const double *c, const TurbulentPoint *point) {
    double limit = c[B1] / c[A1] * sqrt(point->strain_squared);
    if (limit <= point->values[OMEGA])
        return point->values[OMEGA];
    double depth = fmax(2 * eddies_over_distance(c, point), viscous_share(point));
    return fmax(point->values[OMEGA], limit * tanh(depth * depth));
}

static double blended(const double *c, int pair, double inner) {
    return c[pair + 1] + inner * (c[pair] - c[pair + 1]);
}

static TurbulentTerms terms(const double *c, const TurbulentPoint *point, int equation) {
    double k = point->values[K];
    double omega = point->values[OMEGA];
    double cross = 2 * c[ALPHA_OMEGA + 1] * point->slopes / omega;
    double depth = fmin(fmax(eddies_over_distance(c, point), viscous_share(point)),
                        4 * c[ALPHA_OMEGA + 1] * k /
                            (fmax(cross, 1e-10) * point->wall_distance * point->wall_distance));
    double inner = tanh(depth * depth * depth * depth);
    double diffusivity =
        point->viscosity +
        point->eddy_viscosity * blended(c, equation == K ? ALPHA_K : ALPHA_OMEGA, inner);
    double decay = c[BETA_STAR] * omega;
    if (equation == K) {
        double production = point->wall_production >= 0
                                ? point->wall_production
                                : point->eddy_viscosity * point->strain_squared;
        return (TurbulentTerms){fmin(production, c[C1] * decay * k), decay, decay, diffusivity};
    }
    double gain = blended(c, GAMMA, inner) *
                  fmin(point->strain_squared, c[C1] * decay * limited_frequency(c, point));
    double loss = blended(c, BETA, inner) * omega;
    cross *= 1 - inner;
    double cross_loss = fmax(-cross, 0) / omega;
    return (TurbulentTerms){gain + fmax(cross, 0), loss + cross_loss,
                            2 * loss + fabs(cross) / omega, diffusivity};
}

static double eddy_viscosity(const double *c, const TurbulentPoint *point) {
    return point->values[K] / limited_frequency(c, point);
}

const TurbulenceModel K_OMEGA_SST = {.name = "k-omega-sst",
                                     .foam_name = "kOmegaSST",
                                     .equations = 2,
                                     .fields = {"k", "omega"},
                                     .scale = SCALE_FREQUENCY,
                                     .needs_wall_distance = true,
                                     .coefficients = {{"alphaK1", 0.85},
                                                      {"alphaK2", 1},
                                                      {"alphaOmega1", 0.5},
                                                      {"alphaOmega2", 0.856},
                                                      {"gamma1", 5.0 / 9},
                                                      {"gamma2", 0.44},
                                                      {"beta1", 0.075},
                                                      {"beta2", 0.0828},
                                                      {"betaStar", C_MU},
                                                      {"a1", 0.31},
                                                      {"b1", 1},
                                                      {"c1", 10}},
                                     .terms = terms,
                                     .eddy_viscosity = eddy_viscosity};
