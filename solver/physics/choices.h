// The models that a case file chooses between.
#pragma once

#include "solver/physics/tables.h"

typedef enum { EQUATIONS_EULER, EQUATIONS_NAVIER_STOKES, EQUATIONS_INCOMPRESSIBLE } Equations;
typedef enum { VISCOSITY_SUTHERLAND, VISCOSITY_CONSTANT } ViscosityLaw;

typedef enum {
    RECONSTRUCTION_LINEAR,
    RECONSTRUCTION_MUSCL,
    RECONSTRUCTION_WENO,
    RECONSTRUCTION_CWENO,
    RECONSTRUCTION_CWENOZ,
    RECONSTRUCTION_MOOD,
    RECONSTRUCTION_AUTO
} Reconstruction;
typedef enum { SECTORS_QUADRATIC, SECTORS_LINEAR } SectorFit;
typedef enum { LIMITER_BARTH_JESPERSEN, LIMITER_VENKATAKRISHNAN, LIMITER_EXTENDED_BOUNDS } Limiter;
typedef enum { VARIABLES_CONSERVED, VARIABLES_PRIMITIVE, VARIABLES_CHARACTERISTIC } VariableSet;
typedef enum { RIEMANN_SOLVERS(ROW_CHOICE) } RiemannSolver;
typedef enum { GRADIENTS_LEAST_SQUARES, GRADIENTS_GREEN_GAUSS, GRADIENTS_AUTO } Gradients;

// The discretisation in space. Reading a case settles every choice that is left to `auto`.
typedef struct {
    int order; // degree + 1
    Reconstruction reconstruction;
    double central_weight; // linear weight of the central polynomial in a blend
    double centred_weight; // the same where the stencil is centred
    SectorFit sectors;
    Limiter limiter; // of MUSCL, and of MOOD's cascade
    // Shares of a variable's own scale, and of its range among the neighbours, within which
    // Venkatakrishnan's limiter and MOOD let a new extremum pass.
    double tolerance, range_tolerance;
    VariableSet variables;
    RiemannSolver riemann;
    double upwinding;  // the share that is left in vortices
    unsigned low_mach; // true or false
    Gradients gradients;
} Scheme;

// Whether the central polynomial is blended with those of sectors.
static inline bool scheme_blends(const Scheme *scheme) {
    return scheme->reconstruction == RECONSTRUCTION_WENO ||
           scheme->reconstruction == RECONSTRUCTION_CWENO ||
           scheme->reconstruction == RECONSTRUCTION_CWENOZ;
}

// 0 without sectors.
static inline int scheme_sector_degree(const Scheme *scheme) {
    if (scheme->reconstruction == RECONSTRUCTION_WENO)
        return scheme->order - 1;
    return !scheme_blends(scheme) ? 0 : scheme->sectors == SECTORS_LINEAR ? 1 : 2;
}

typedef enum { METHOD_SSP_RK54, METHOD_SSP_RK3, METHOD_SSP_RK2, METHOD_FORWARD_EULER } TimeMethod;
typedef enum { STEPPING_GLOBAL, STEPPING_LOCAL } Stepping;
typedef enum { STEP_RULE_FACES, STEP_RULE_UCNS3D } StepRule;

typedef enum { BOUNDARY_TYPES(ROW_CHOICE) } BoundaryType;

static inline bool boundary_is_closed(BoundaryType type) {
    return type == BOUNDARY_SLIP_WALL || type == BOUNDARY_SYMMETRY || type == BOUNDARY_WALL;
}

typedef struct {
    BoundaryType type;
    // Over the free stream's values.
    double temperature; // of a wall; 0 if it is adiabatic
    double velocity[3]; // of a wall
    double pressure;    // of an outflow
} BoundaryCondition;

enum { MIN_ORDER = 1, MAX_ORDER = 7, MAX_SCALARS = 16 };
