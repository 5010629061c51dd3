// What the files of the UCNS3D translation ask of one another.
#pragma once

#include "solver/base/refusals.h"
#include "solver/case/flow.h"
#include "solver/case/ucns3d_input.h"

// What the translation has applied, replaced by an override or refused.
typedef struct {
    bool is_consumed[DAT_SETTINGS];
    bool consumed_mood_file, consumed_thermal_file;
    RefusalList refusals;
} Ucns3dUsage;

// Refuses the value of `setting`; `cause` follows "NAME = VALUE". `key`, if not null, is the case
// key whose override replaces the value.
void ucns3d_refuse_value(const Ucns3dInput *input, Ucns3dUsage *usage, DatSetting setting,
                         const char *cause, const char *key);
// Refuses each code that Lockstep does not support, and each number out of its range.
void ucns3d_check_values(const Ucns3dInput *input, Ucns3dUsage *usage);
// Refuses each value and file that is neither consumed nor known to leave the solution unchanged.
void ucns3d_refuse_unconsumed(const Ucns3dInput *input, Ucns3dUsage *usage);

// The name of the grid that UCNS3D would read, or null. With `passed_over`, of the one after it.
const char *ucns3d_grid(const Ucns3dInput *input, bool passed_over);
bool ucns3d_fail_without_grid(const Ucns3dInput *input, Error *error);

// The free stream's velocity, turned by the angle of attack.
Vector3 ucns3d_velocity(const Ucns3dInput *input);

// UCNS3D takes air's from u = 10 up, and 1 below that.
static inline double ucns3d_gas_constant(double u) {
    return u < 10 ? 1 : 287.052874;
}

typedef struct {
    int number, dimension;
    const char *formulas[5]; // `inside`, which the others use; density; u; v; pressure
    double ambient[2];       // density and pressure, if the gas around it is uniform and at rest
} NumberedFlow;

// null if the initial condition is not one of those that become formulas.
const NumberedFlow *ucns3d_numbered_flow(const Ucns3dInput *input);
bool ucns3d_is_double_mach(const Ucns3dInput *input);
bool ucns3d_flow_is_available(const Ucns3dInput *input);

// Initial condition 95. Neither depends on the free stream, which only sets the viscosity.
extern const Flow UCNS3D_SUPERSONIC_VORTEX, UCNS3D_SUBSONIC_VORTEX;
