// The entries of wall functions. Their defaults and formulas differ between the dialects.
#include <string.h>

#include "solver/base/index.h"
#include "solver/case/openfoam/import.h"

// openfoam.com's epsilon and omega wall functions have had their own Cmu, kappa and E since this
// version. Before it, and in openfoam.org, they take those of nut on the same patch.
enum { FIRST_VERSION_WITH_OWN_CONSTANTS = 2206, FIRST_VERSION_WITH_BLENDING = 2006 };

static void read_blending(FoamImport *import, const Entry *dictionary, WallConstants *wall) {
    static const char *const NAMES[] = {[BLENDING_STEPWISE] = "stepwise",
                                        [BLENDING_MAX] = "max",
                                        [BLENDING_BINOMIAL] = "binomial",
                                        [BLENDING_EXPONENTIAL] = "exponential",
                                        [BLENDING_TANH] = "tanh"};
    import_expect_word(import, dictionary, "blending",
                       "stepwise max binomial binomial2 exponential tanh");
    const char *name = foam_word_or(dictionary, "blending", "");
    for (size_t index = 0; index < COUNT_OF(NAMES); index++)
        if (strcmp(name, NAMES[index]) == 0)
            wall->blending = (WallBlending)index;
    import_read_positive(import, foam_find(dictionary, "n"), DIMENSIONLESS, &wall->power);
    if (strcmp(name, "binomial2") == 0) {
        wall->blending = BLENDING_BINOMIAL;
        wall->power = 2;
    }
}

static void read_eddy_viscosity_options(FoamImport *import, Condition *condition) {
    const Entry *dictionary = condition->entry;
    WallConstants *wall = &condition->wall;
    import_read_positive(import, foam_find(dictionary, "Cmu"), DIMENSIONLESS, &wall->c_mu);
    import_read_positive(import, foam_find(dictionary, "kappa"), DIMENSIONLESS, &wall->kappa);
    import_read_positive(import, foam_find(dictionary, "E"), DIMENSIONLESS, &wall->e);
    import_expect_word(import, dictionary, "U", "U");
    bool has_law = condition->type == CONDITION_WALL_LAW;
    if (has_law && condition->law == LAW_BLENDED)
        import_read_positive(import, foam_find(dictionary, "n"), DIMENSIONLESS, &wall->power);
    if (import->is_foundation)
        return;
    if (has_law && (condition->law == LAW_FROM_ENERGY || condition->law == LAW_FROM_SPEED))
        read_blending(import, dictionary, wall);
    else // v2006 to v2112 write the default for every nut wall function
        import_expect_word(import, dictionary, "blending", "stepwise");
}

// `value` holds the default. `nut_value` is the same constant of nut's condition on the patch.
static void read_shared_constant(FoamImport *import, const SteadyPatch *patch,
                                 const Entry *dictionary, const char *key, double nut_value,
                                 double *value) {
    const Entry *entry = foam_find(dictionary, key);
    bool is_set = import_read_positive(import, entry, DIMENSIONLESS, value);
    bool is_banner_outdated =
        import->version < FIRST_VERSION_WITH_BLENDING && foam_peek(dictionary, "blending");
    if (*value == nut_value || import->version >= FIRST_VERSION_WITH_OWN_CONSTANTS)
        return;
    if (!import->is_foundation && (import->version == 0 || is_banner_outdated))
        refusals_add(&import->refusals, (entry ? entry : dictionary)->file,
                     (entry ? entry : dictionary)->line,
                     "patch %s: %s is %g here and %g for nut, and OpenFOAM's versions differ in "
                     "which applies; give both the same value",
                     patch->name, key, *value, nut_value);
    else if (is_set)
        import_refuse(import, entry,
                      "patch %s: %s %g is not read by this version of OpenFOAM, which takes nut's "
                      "%g; give both the same value",
                      patch->name, key, *value, nut_value);
    *value = nut_value;
}

static void read_omega_options(FoamImport *import, const Entry *dictionary, WallConstants *wall) {
    import_read_positive(import, foam_find(dictionary, "beta1"), DIMENSIONLESS, &wall->beta1);
    if (import->is_foundation) {
        wall->blending = import_get_switch(import, dictionary, "blended", false)
                             ? BLENDING_FOUNDATION_SMOOTH
                             : BLENDING_FOUNDATION_STEPWISE;
        return;
    }
    import_expect_switch(import, dictionary, "lowReCorrection", false);
    if (foam_peek(dictionary, "blending") || import->version >= FIRST_VERSION_WITH_OWN_CONSTANTS ||
        import_get_switch(import, dictionary, "blended", true))
        read_blending(import, dictionary, wall);
    else
        wall->blending = BLENDING_STEPWISE;
}

void import_read_wall_function(FoamImport *import, SteadyPatch *patch, int quantity) {
    Condition *condition = &patch->conditions[quantity];
    if (quantity == EDDY_VISCOSITY) {
        read_eddy_viscosity_options(import, condition);
        return;
    }
    const Entry *dictionary = condition->entry;
    const WallConstants *nut = &patch->conditions[EDDY_VISCOSITY].wall;
    WallConstants *wall = &condition->wall;
    *wall = wall_get_defaults(import->steady->model->scale);
    read_shared_constant(import, patch, dictionary, "Cmu", nut->c_mu, &wall->c_mu);
    read_shared_constant(import, patch, dictionary, "kappa", nut->kappa, &wall->kappa);
    read_shared_constant(import, patch, dictionary, "E", nut->e, &wall->e);
    if (import->steady->model->scale == SCALE_FREQUENCY) {
        read_omega_options(import, dictionary, wall);
    } else if (import->is_foundation) {
        wall->has_low_re_correction = true;
    } else {
        read_blending(import, dictionary, wall);
        wall->has_low_re_correction =
            import_get_switch(import, dictionary, "lowReCorrection", false);
    }
}
