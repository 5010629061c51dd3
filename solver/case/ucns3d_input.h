// UCNS3D.DAT: numbers that are known by their line and their place on it.
#pragma once

#include "solver/case/case.h"
#include "solver/mesh/formats/ucns3d_grids.h"

// In the order of the file.
typedef enum {
    DAT_DIMENSION,
    DAT_STATISTICS,
    DAT_PROFILE,
    DAT_EQUATIONS,
    DAT_INITIAL_CONDITION,
    DAT_TURBULENCE,
    DAT_COUPLING,
    DAT_SCALARS,
    DAT_DENSITY,
    DAT_U,
    DAT_V,
    DAT_W,
    DAT_PRESSURE,
    DAT_ANGLE,
    DAT_ANGLE_X,
    DAT_ANGLE_Y,
    DAT_ANGLE_Z,
    DAT_GAMMA,
    DAT_PRANDTL,
    DAT_REYNOLDS,
    DAT_LENGTH,
    DAT_SCHEME,
    DAT_RIEMANN_SOLVER,
    DAT_ORDER,
    DAT_LIMITER,
    DAT_BASIS,
    DAT_WENO_VARIABLES,
    DAT_STENCIL_TYPE,
    DAT_WENO_WEIGHTS,
    DAT_CENTRAL_WEIGHT,
    DAT_TIME_SCHEME,
    DAT_CFL,
    DAT_DUAL_TIME_STEP,
    DAT_INNER_ITERATIONS,
    DAT_RESIDUAL,
    DAT_PERIODIC,
    DAT_SUBSONIC,
    DAT_SCALE,
    DAT_GRADIENTS,
    DAT_LOW_MACH,
    DAT_END_TIME,
    DAT_STEPS,
    DAT_WALL_CLOCK,
    DAT_OUTPUT_FORMAT,
    DAT_OUTPUT_INTERVAL,
    DAT_RESTART_INTERVAL,
    DAT_AVERAGE_INTERVAL,
    DAT_PRINT_STENCILS,
    DAT_AVERAGING,
    DAT_FORCES,
    DAT_FORCE_INTERVAL,
    DAT_SHEAR_OUTPUT,
    DAT_RESTART_TURBULENT,
    DAT_RESTART_UNSTEADY,
    DAT_RESTART_SCALARS,
    DAT_RESTART_MODEL,
    DAT_PROBES,
    DAT_SETTINGS
} DatSetting;

// The codes that Lockstep tells apart.
#define DAT_NAVIER_STOKES 1
#define DAT_EULER 2
#define DAT_UNLIMITED 1
#define DAT_MUSCL 2
#define DAT_WENO 3
#define DAT_CHARACTERISTIC 2
#define DAT_CENTRAL_WENO 5
#define DAT_RK3 3
#define DAT_RK54 4
#define DAT_LOCAL_STEPS 5
#define DAT_IMPLICIT 10
#define DAT_FREE_STREAM 4
#define DAT_FOUR_QUADRANTS 30
#define DAT_TAYLOR_GREEN 95
#define DAT_DOUBLE_MACH 102

typedef struct {
    int line;
    const char *name;
    bool whole; // a code or a count
} DatPlace;

extern const DatPlace DAT_PLACES[DAT_SETTINGS];

typedef struct {
    char *folder; // empty, or ending in a slash
    char *path;   // of UCNS3D.DAT
    double value[DAT_SETTINGS];
    // Of the last setting on each line: the count of numbers that follow it there.
    int surplus_count[DAT_SETTINGS];
    // From MOOD.DAT and THERMAL.DAT, where they have an effect.
    double mood_mode, mood_tolerances[2], wall_temperature;
    PointList probes;         // as many as fit
    const IniFile *overrides; // what they set is not taken from the file
} Ucns3dInput;

// `path` is the folder or its UCNS3D.DAT. Call ucns3d_input_free either way.
bool ucns3d_input_read(const char *path, const IniFile *overrides, Ucns3dInput *input,
                       Error *error);
void ucns3d_input_free(Ucns3dInput *input);

// `key` is SECTION.KEY.
bool ucns3d_is_overridden(const Ucns3dInput *input, const char *key);
bool ucns3d_folder_has(const Ucns3dInput *input, const char *name);
bool ucns3d_is_viscous(const Ucns3dInput *input);
// The file's, or an override's.
double ucns3d_order(const Ucns3dInput *input);
// Whether UCNS3D would act on a MOOD.DAT or a THERMAL.DAT, and no override replaces it.
bool ucns3d_has_mood(const Ucns3dInput *input);
bool ucns3d_has_wall_temperature(const Ucns3dInput *input);

static inline bool ucns3d_is_weno(const Ucns3dInput *input) {
    return input->value[DAT_SCHEME] == DAT_WENO;
}

// At order 2 the central polynomial is of the sectors' degree, which makes CWENO classic WENO.
static inline bool ucns3d_is_classic_weno(const Ucns3dInput *input) {
    return ucns3d_is_weno(input) &&
           (input->value[DAT_STENCIL_TYPE] != DAT_CENTRAL_WENO || ucns3d_order(input) == 2);
}

static inline bool ucns3d_is_steady(const Ucns3dInput *input) {
    return input->value[DAT_TIME_SCHEME] == DAT_LOCAL_STEPS ||
           input->value[DAT_TIME_SCHEME] == DAT_IMPLICIT;
}

// The output interval is in simulation time, and not in wall time.
static inline bool ucns3d_has_timed_output(const Ucns3dInput *input) {
    return input->value[DAT_PROFILE] < 0;
}

// In 2D the same number is a shear layer.
static inline bool ucns3d_is_vortex(const Ucns3dInput *input) {
    return input->value[DAT_INITIAL_CONDITION] == DAT_TAYLOR_GREEN &&
           input->value[DAT_DIMENSION] == 3;
}
