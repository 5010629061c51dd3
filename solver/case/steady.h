// A steady incompressible problem in full: what an OpenFOAM case says, or what follows from a case
// file and its mesh.
#pragma once

#include "solver/base/vector3.h"
#include "solver/case/coupled.h"
#include "solver/foam/patches.h"
#include "solver/turbulence/wall_functions.h"

// Pressure is over density.
enum { VELOCITY, PRESSURE, EDDY_VISCOSITY, FIRST_TURBULENT };
enum { QUANTITY_COUNT = FIRST_TURBULENT + MOST_EQUATIONS };

typedef enum {
    CONDITION_FIXED,
    CONDITION_GRADIENT,
    CONDITION_SLIP,          // for a scalar, no gradient
    CONDITION_INLET_OUTLET,  // fixed where the flow enters
    CONDITION_OUTLET_INLET,  // fixed where it leaves
    CONDITION_FREE_STREAM,   // velocity fixed upstream and pressure downstream, blended in between
    CONDITION_NORMAL_SPEED,  // outwards
    CONDITION_FLOW_RATE,     // `parameter` enters, evenly
    CONDITION_ROTATING,      // a wall, at `parameter` radians a second
    CONDITION_NORMAL_INFLOW, // free, but what enters does so along the normal
    CONDITION_TOTAL_PRESSURE,
    CONDITION_INTENSITY,     // k where the flow enters; `parameter` is the share of its speed
    CONDITION_MIXING_LENGTH, // epsilon or omega, likewise
    CONDITION_CALCULATED,    // eddy viscosity from the model
    CONDITION_WALL_LAW,      // eddy viscosity from `law`
    CONDITION_WALL_CELL,     // epsilon or omega of the cell from the law of the wall
} ConditionType;

typedef struct {
    ConditionType type;
    FoamValues given;
    bool from_initial; // the case's initial state stands for `given`
    double parameter;
    double c_mu; // of CONDITION_MIXING_LENGTH
    Vector3 origin, axis;
    WallLaw law;
    WallConstants wall;
    const Entry *entry; // as the case has it, or null
} Condition;

typedef struct {
    bool least_squares; // else Green-Gauss
    double limiting;    // 0 for none, and 1 to stay within the neighbours' values
} GradientScheme;

static inline bool convection_has_limiter(Convection convection) {
    return convection == CONVECTION_LIMITED_LINEAR || convection == CONVECTION_VAN_LEER ||
           convection == CONVECTION_MINMOD;
}

typedef struct {
    Convection convection;
    double limiting; // of limited-linear: 1 is the strictest
    GradientScheme gradient, upwind_gradient;
    // For a vector, the limiter acts on its squared magnitude, not along its steepest change.
    bool limits_magnitude;
    GradientScheme magnitude_gradient;
    double correction; // for non-orthogonality: from 0 for none to 1 for all
} Schemes;

typedef struct {
    const char *name;
    const FoamPatch *foam; // or null
    bool is_wall;
    Condition conditions[QUANTITY_COUNT];
} SteadyPatch;

// Lower bounds of the model's variables; each is 0 for none.
typedef struct {
    double min_values[MOST_EQUATIONS];
    double max_viscosity_ratio; // eddy viscosity over viscosity, as a bound on epsilon or omega
    double c_mu;                // of the model, for that ratio
} TurbulenceBounds;

struct Steady {
    const TurbulenceModel *model;
    double coefficients[MOST_COEFFICIENTS];
    TurbulenceBounds bounds;
    Schemes schemes[QUANTITY_COUNT];
    bool mesh_wave;     // wall distances are to the middles of faces
    bool orthogonal;    // differences are taken along the line between two centres
    bool corrects_skew; // values are moved to the centres of faces
    FoamValues initial[QUANTITY_COUNT];
    int patch_count;
    SteadyPatch *patches;
    // Where no boundary fixes the pressure: the cell that has this one, by its id or a point.
    double reference_cell, reference_pressure;
    bool has_reference_point;
    Vector3 reference_point;

    FoamFiles files; // owns the patches; its folder is null unless this is an OpenFOAM case
    const Entry *field_files[QUANTITY_COUNT];
    double start_time, time_step;
    bool writes_binary;
    Vector3 lift_direction;            // a unit vector from forceCoeffs, or zero
    const char *unevaluated_functions; // a list for the user, or null
};

static inline int quantity_count(const Steady *steady) {
    return steady->model->equations ? FIRST_TURBULENT + steady->model->equations : EDDY_VISCOSITY;
}

static inline int quantity_width(int quantity) {
    return quantity == VELOCITY ? 3 : 1;
}

static inline const char *quantity_name(const Steady *steady, int quantity) {
    if (quantity >= FIRST_TURBULENT)
        return steady->model->fields[quantity - FIRST_TURBULENT];
    return quantity == VELOCITY ? "U" : quantity == PRESSURE ? "p" : "nut";
}

static inline Dimensions get_quantity_dimensions(const Steady *steady, int quantity) {
    TurbulentScale scale = steady->model->scale;
    if (quantity == VELOCITY)
        return KINEMATIC_DIMENSIONS(1, -1);
    if (quantity == PRESSURE || (quantity == FIRST_TURBULENT && scale != SCALE_NONE))
        return KINEMATIC_DIMENSIONS(2, -2);
    if (quantity <= FIRST_TURBULENT)
        return KINEMATIC_DIMENSIONS(2, -1);
    return scale == SCALE_DISSIPATION ? KINEMATIC_DIMENSIONS(2, -3) : KINEMATIC_DIMENSIONS(0, -1);
}

static inline void steady_set_model(Steady *steady, const TurbulenceModel *model) {
    steady->model = model;
    for (int at = 0; at < MOST_COEFFICIENTS; at++)
        steady->coefficients[at] = model->coefficients[at].value;
}
