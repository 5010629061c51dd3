// The keys of the coupled incompressible solver.
#pragma once

typedef enum {
    CONVECTION_AUTO,
    CONVECTION_UPWIND,
    CONVECTION_LINEAR,
    CONVECTION_LINEAR_UPWIND,
    CONVECTION_LUST, // three parts of linear to one of linear-upwind
    CONVECTION_LIMITED_LINEAR,
    CONVECTION_VAN_LEER,
    CONVECTION_MINMOD,
    CONVECTION_BOUNDED_UPWIND, // linear-upwind, but never past the downwind cell's value
} Convection;

typedef enum { PRECONDITIONER_MULTIGRID, PRECONDITIONER_SCHUR } Preconditioner;

enum { DEEPEST_ACCELERATION = 20 };

// A 0 stands for `auto`.
typedef struct {
    unsigned turbulence;               // a place in TURBULENCE_MODELS
    double intensity, viscosity_ratio; // of the free stream's turbulence
    Convection convection;             // of momentum
    double tolerance;                  // infinite for none
    bool has_only_step_count; // the overrides give time.steps, and nothing gives the tolerance
    double relaxation, turbulence_relaxation;
    int acceleration; // earlier steps that are combined; here 0 is none
    Preconditioner preconditioner;
    char *options; // PETSc's
} CoupledSettings;

typedef struct Steady Steady;
