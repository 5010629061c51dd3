// Refuses the values and files of a UCNS3D case that the translation did not consume, except those
// known to leave the solution unchanged. docs/ucns3d.md gives the reason for each exception.
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d_codes.h"
#include "solver/case/ucns3d_parts.h"

// Every input file of UCNS3D 4 ends in .DAT or .dat, but for the grid. These are its outputs with
// that ending, and renamed copies of UCNS3D.DAT.
static const char HARMLESS_FILES[] =
    "@(force|moment|energy|errors|er|residual|residual_abs|cord|grid|filtered|reduced|troubled|"
    "volume|volumex|pos[1-3]|position|restart2|inlet_reynolds|duct_efficiency|"
    "@(out|outx|surf|vol_aver|mov|rest|stencils)_*|ucns3d?*).dat";

// Only for messages: a file is refused whether or not it is listed here.
static const struct {
    const char *name, *feature;
} FILE_FEATURES[] = {
    {"405.DAT", "a perturbed bubble"},
    {"ADDA.DAT", "adaptive dissipation"},
    {"AXISSYMMETRIC.DAT", "axisymmetric flow"},
    {"BLEED.DAT", "a bleed boundary"},
    {"BUBBLES.DAT", "a cluster of bubbles"},
    {"FILTER.DAT", "filtering"},
    {"HYBRID_SCHEME.DAT", "the hybrid WENO scheme"},
    {"INDICATOR.DAT", "a troubled-cell indicator"},
    {"MULTISPECIES.DAT", "multi-species flow"},
    {"MULTISPECIES_DIFF.DAT", "multi-species diffusion"},
    {"OUTLETS.DAT", "an outlet with a target Mach number"},
    {"outlets.dat", "an outlet with a target Mach number"},
    {"OUTLET_MACH.dat", "a restart of the outlet pressure"},
    {"REALGAS.DAT", "a real gas"},
    {"RESTART.dat", "a restart from UCNS3D's state"},
    {"RESTARTAV.dat", "a restart of UCNS3D's averages"},
    {"RESTARTAV_WALL.dat", "a restart of UCNS3D's averages"},
    {"ROTFRAME.dat", "a rotating frame"},
    {"TRANSITION.DAT", "prescribed transition"},
};

static bool is_harmless_value(const Ucns3dInput *input, DatSetting setting) {
    const double *value = input->value;
    switch (setting) {
    // Output, and the description of a RESTART.dat.
    case DAT_STATISTICS:
    case DAT_OUTPUT_FORMAT:
    case DAT_OUTPUT_INTERVAL:
    case DAT_AVERAGE_INTERVAL:
    case DAT_PRINT_STENCILS:
    case DAT_FORCES:
    case DAT_FORCE_INTERVAL:
    case DAT_SHEAR_OUTPUT:
    case DAT_RESTART_TURBULENT:
    case DAT_RESTART_UNSTEADY:
    case DAT_RESTART_SCALARS:
    case DAT_RESTART_MODEL:
    // Parameters of turbulence and of dual time stepping, which are refused themselves.
    case DAT_COUPLING:
    case DAT_DUAL_TIME_STEP:
    case DAT_INNER_ITERATIONS:
    // All bases span the same polynomials.
    case DAT_BASIS:
        return true;
    case DAT_V:
        return value[DAT_ANGLE] != 0;
    case DAT_W:
        return value[DAT_ANGLE] != 0 || value[DAT_DIMENSION] == 2;
    case DAT_ANGLE_X:
    case DAT_ANGLE_Y:
    case DAT_ANGLE_Z:
        return value[DAT_ANGLE] == 0;
    case DAT_PRANDTL:
    case DAT_REYNOLDS:
    case DAT_LENGTH:
        return !ucns3d_is_viscous(input);
    case DAT_LIMITER:
    case DAT_WENO_VARIABLES:
    case DAT_STENCIL_TYPE:
    case DAT_GRADIENTS:
        return !ucns3d_code_applies(input, setting);
    case DAT_CENTRAL_WEIGHT:
        return !ucns3d_code_applies(input, DAT_STENCIL_TYPE);
    case DAT_WENO_WEIGHTS:
        return !ucns3d_code_applies(input, setting) || ucns3d_is_classic_weno(input);
    case DAT_RESIDUAL:
        return !ucns3d_is_steady(input);
    case DAT_END_TIME:
        return ucns3d_is_steady(input);
    default:
        return false;
    }
}

static void refuse_unconsumed_values(const Ucns3dInput *input, Ucns3dUsage *usage) {
    for (DatSetting setting = 0; setting < DAT_SETTINGS; setting++) {
        if (!usage->is_consumed[setting] && !is_harmless_value(input, setting))
            ucns3d_refuse_value(input, usage, setting, "is not applied by Lockstep", nullptr);
        // UCNS3D 4 reads an optional inlet Mach number after the pressure, and never uses it.
        if (input->surplus_count[setting] > (setting == DAT_PRESSURE ? 1 : 0))
            refusals_add(&usage->refusals, input->path, DAT_PLACES[setting].line,
                         "too many values after the %s; remove them, or put ! before them",
                         DAT_PLACES[setting].name);
    }
}

static bool is_consumed_or_harmless_file(const Ucns3dInput *input, const Ucns3dUsage *usage,
                                         const char *name) {
    if (strcmp(name, "MOOD.DAT") == 0) // UCNS3D applies it with time scheme 3 only
        return usage->consumed_mood_file || input->value[DAT_TIME_SCHEME] != DAT_RK3 ||
               !ucns3d_code_applies(input, DAT_SCHEME);
    if (strcmp(name, "THERMAL.DAT") == 0)
        return usage->consumed_thermal_file || !ucns3d_is_viscous(input);
    return strcmp(name, UCNS3D_FILE) == 0 ||
           fnmatch("*.dat", name, FNM_CASEFOLD | FNM_PERIOD) != 0 ||
           fnmatch(HARMLESS_FILES, name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static void refuse_file(const Ucns3dInput *input, Ucns3dUsage *usage, const char *name) {
    char *path = format_text("%s%s", input->folder, name);
    size_t index = 0;
    while (index < COUNT_OF(FILE_FEATURES) && strcmp(FILE_FEATURES[index].name, name) != 0)
        index++;
    if (index < COUNT_OF(FILE_FEATURES))
        refusals_add(&usage->refusals, path, 0,
                     "%s is not supported; to run without it, move the file out of the case",
                     FILE_FEATURES[index].feature);
    else
        refusals_add(&usage->refusals, path, 0,
                     "unknown input file; check its name and letter case, or move it out of the "
                     "case");
    free(path);
}

static void refuse_unconsumed_files(const Ucns3dInput *input, Ucns3dUsage *usage) {
    const char *directory = input->folder[0] ? input->folder : ".";
    struct dirent **entries = nullptr;
    int count = scandir(directory, &entries, nullptr, alphasort);
    if (count < 0)
        refusals_add(&usage->refusals, directory, 0, "cannot be listed: %s", strerror(errno));
    for (int index = 0; index < count; index++) {
        if (!is_consumed_or_harmless_file(input, usage, entries[index]->d_name))
            refuse_file(input, usage, entries[index]->d_name);
        free(entries[index]);
    }
    free((void *)entries);
}

void ucns3d_refuse_unconsumed(const Ucns3dInput *input, Ucns3dUsage *usage) {
    refuse_unconsumed_values(input, usage);
    refuse_unconsumed_files(input, usage);
}
