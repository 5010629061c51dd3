// The standard k-epsilon model (Launder and Spalding, 1974).
#include "solver/turbulence/model.h"

enum { CMU, C1, C2, SIGMA_K, SIGMA_EPSILON };
enum { K, EPSILON };

static TurbulentTerms terms(const double *c, const TurbulentPoint *point, int equation) {
    double rate = point->values[EPSILON] / point->values[K];
    double production = point->wall_production >= 0 ? point->wall_production
                                                    : point->eddy_viscosity * point->strain_squared;
    double diffusivity =
        point->viscosity + point->eddy_viscosity / c[equation == K ? SIGMA_K : SIGMA_EPSILON];
    return equation == K ? (TurbulentTerms){production, rate, rate, diffusivity}
                         : (TurbulentTerms){c[C1] * rate * production, c[C2] * rate,
                                            2 * c[C2] * rate, diffusivity};
}

static double eddy_viscosity(const double *c, const TurbulentPoint *point) {
    return c[CMU] * point->values[K] * point->values[K] / point->values[EPSILON];
}

const TurbulenceModel K_EPSILON = {
    .name = "k-epsilon",
    .foam_name = "kEpsilon",
    .equations = 2,
    .fields = {"k", "epsilon"},
    .scale = SCALE_DISSIPATION,
    .coefficients = {{"Cmu", C_MU}, {"C1", 1.44}, {"C2", 1.92}, {"sigmak", 1}, {"sigmaEps", 1.3}},
    .terms = terms,
    .eddy_viscosity = eddy_viscosity};
