// Eddy-viscosity models, as formulas at one point. Each is one file and one row of
// TURBULENCE_MODELS.
#pragma once

#include <stddef.h>

enum { MOST_EQUATIONS = 2, MOST_COEFFICIENTS = 12 };

typedef struct {
    double values[MOST_EQUATIONS]; // of the model's variables
    double viscosity, eddy_viscosity;
    double wall_distance;
    double strain_squared, spin_squared; // 2 S:S and 2 W:W
    double slopes;                       // grad(first variable) . grad(last variable)
    double wall_production;              // of k, where a wall function gives it; else negative
} TurbulentPoint;

// Of one equation, per volume. The source is gain - loss * value.
typedef struct {
    double gain, loss; // neither is negative
    double stiffness;  // how fast the source falls as the value grows
    double diffusivity;
} TurbulentTerms;

typedef struct {
    const char *name; // as OpenFOAM has it; null ends the list
    double value;
} Coefficient;

// What the second variable is, beside k.
typedef enum { SCALE_NONE, SCALE_DISSIPATION, SCALE_FREQUENCY } TurbulentScale;

typedef struct {
    const char *name, *foam_name;
    int equations;
    const char *fields[MOST_EQUATIONS];
    TurbulentScale scale;
    bool needs_wall_distance;
    Coefficient coefficients[MOST_COEFFICIENTS + 1];
    // Both take the coefficients' values, in that order.
    TurbulentTerms (*terms)(const double *coefficients, const TurbulentPoint *point, int equation);
    double (*eddy_viscosity)(const double *coefficients, const TurbulentPoint *point);
} TurbulenceModel;

// The first is laminar flow.
extern const TurbulenceModel *const TURBULENCE_MODELS[];
extern const size_t TURBULENCE_MODEL_COUNT;

#define C_MU 0.09

// The coefficient Cmu, or C_MU if the model has none.
double turbulence_get_c_mu(const TurbulenceModel *model, const double *coefficients);

// Epsilon or omega, from k and the eddy viscosity.
static inline double turbulent_scale(TurbulentScale scale, double c_mu, double energy,
                                     double eddy_viscosity) {
    return energy / eddy_viscosity * (scale == SCALE_DISSIPATION ? c_mu * energy : 1);
}
