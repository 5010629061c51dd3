// The law of the wall, between a wall's face and the centre of its cell.
#pragma once

#include "solver/turbulence/model.h"

typedef enum {
    LAW_FROM_ENERGY, // the log law, with the friction velocity from k
    LAW_FROM_SPEED,  // the log law
    LAW_SPALDING,    // Spalding's (1961), which holds down to the wall
    LAW_BLENDED,     // the viscous and the log law's friction velocities, blended in a power
} WallLaw;

// How the values of the viscous sublayer and of the log layer are combined.
typedef enum {
    BLENDING_STEPWISE,
    BLENDING_MAX,
    BLENDING_BINOMIAL,
    BLENDING_EXPONENTIAL,
    BLENDING_TANH,
    // For omega only: openfoam.org's two forms, which also have their own production of k.
    BLENDING_FOUNDATION_STEPWISE,
    BLENDING_FOUNDATION_SMOOTH,
} WallBlending;

typedef struct {
    double c_mu, kappa, e;
    double beta1; // of omega in the viscous sublayer
    double power; // of LAW_BLENDED and BLENDING_BINOMIAL
    WallBlending blending;
    // Below the log layer, k has no production, and a stepwise epsilon takes its viscous value.
    bool has_low_re_correction;
} WallConstants;

// openfoam.com's defaults for epsilon, for omega, or with SCALE_NONE for the eddy viscosity.
WallConstants wall_get_defaults(TurbulentScale scale);

typedef struct {
    double distance, speed, energy; // of the cell; its speed is relative to the wall
    double viscosity;
} WallPoint;

// The eddy viscosity that gives the law's shear stress from speed over distance.
double wall_eddy_viscosity(WallLaw law, const WallConstants *wall, WallPoint point);

// What the law implies for the cell.
typedef struct {
    double scale, production; // epsilon or omega; and of k
} WallCell;

// `eddy_viscosity` is that at the wall; `cell_production` is the model's own production of k.
WallCell wall_cell(TurbulentScale scale, const WallConstants *wall, WallPoint point,
                   double eddy_viscosity, double cell_production);
