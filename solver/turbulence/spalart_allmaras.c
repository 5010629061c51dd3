// Spalart and Allmaras's model (1994), without the trip terms. The modified vorticity is kept above
// a share of the true one.
#include <math.h>

#include "solver/turbulence/model.h"

enum { SIGMA, KAPPA, CB1, CB2, CW2, CW3, CV1, CS };

static double cube(double x) {
    return x * x * x;
}

static double damping(const double *c, double ratio) {
    return cube(ratio) / (cube(ratio) + cube(c[CV1]));
}

static TurbulentTerms terms(const double *c, const TurbulentPoint *point, int) {
    double value = point->values[0];
    double ratio = value / point->viscosity;
    double per_area = 1 / (point->wall_distance * point->wall_distance);
    double log_layer_spin = value * per_area / (c[KAPPA] * c[KAPPA]);
    double spin = sqrt(point->spin_squared);
    spin =
        fmax(spin + (1 - ratio / (1 + ratio * damping(c, ratio))) * log_layer_spin, c[CS] * spin);

    double r = log_layer_spin < 10 * spin ? log_layer_spin / spin : 10;
    double g = r + c[CW2] * (cube(r * r) - r);
    double plateau = cube(c[CW3] * c[CW3]);
    double wall_function = g * sqrt(cbrt((1 + plateau) / (cube(g * g) + plateau)));
    double cw1 = c[CB1] / (c[KAPPA] * c[KAPPA]) + (1 + c[CB2]) / c[SIGMA];
    double loss = cw1 * wall_function * value * per_area;
    // In the log layer the wall function itself grows as the 2.5th power of the value.
    return (TurbulentTerms){c[CB1] * spin * value + c[CB2] / c[SIGMA] * point->slopes, loss,
                            3 * loss, (point->viscosity + value) / c[SIGMA]};
}

static double eddy_viscosity(const double *c, const TurbulentPoint *point) {
    return point->values[0] * damping(c, point->values[0] / point->viscosity);
}

const TurbulenceModel SPALART_ALLMARAS = {.name = "spalart-allmaras",
                                          .foam_name = "SpalartAllmaras",
                                          .equations = 1,
                                          .fields = {"nuTilda"},
                                          .needs_wall_distance = true,
                                          .coefficients = {{"sigmaNut", 2.0 / 3},
                                                           {"kappa", 0.41},
                                                           {"Cb1", 0.1355},
                                                           {"Cb2", 0.622},
                                                           {"Cw2", 0.3},
                                                           {"Cw3", 2},
                                                           {"Cv1", 7.1},
                                                           {"Cs", 0.3}},
                                          .terms = terms,
                                          .eddy_viscosity = eddy_viscosity};
