// The files of an OpenFOAM case's start time: initial values and boundary conditions.
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/openfoam/import.h"

#define TRANSPORTED "U k epsilon omega nuTilda nut"
#define ANY "p " TRANSPORTED

static const struct {
    const char *names, *fields; // space-separated
    ConditionType type;
    const char *values, *parameter; // keywords, or null
    WallLaw law;
    bool is_wall_function; // it has the constants of the law of the wall
} CONDITIONS[] = {
    {"fixedValue", ANY, CONDITION_FIXED, .values = "value"},
    {"uniformFixedValue", ANY, CONDITION_FIXED, .values = "uniformValue"},
    {"zeroGradient", ANY, .type = CONDITION_GRADIENT},
    {"fixedGradient", ANY, CONDITION_GRADIENT, .values = "gradient"},
    {"slip", ANY, .type = CONDITION_SLIP},
    {"inletOutlet", ANY, CONDITION_INLET_OUTLET, .values = "inletValue"},
    {"outletInlet", ANY, CONDITION_OUTLET_INLET, .values = "outletValue"},
    {"freestream", TRANSPORTED, CONDITION_INLET_OUTLET, .values = "freestreamValue"},
    {"freestreamVelocity", "U", CONDITION_FREE_STREAM, .values = "freestreamValue"},
    {"freestreamPressure", "p", CONDITION_FREE_STREAM, .values = "freestreamValue"},
    {"noSlip", "U", .type = CONDITION_FIXED},
    {"movingWallVelocity", "U", CONDITION_FIXED, .values = "value"},
    {"rotatingWallVelocity", "U", CONDITION_ROTATING, .parameter = "omega"},
    {"surfaceNormalFixedValue", "U", CONDITION_NORMAL_SPEED, .values = "refValue"},
    {"uniformNormalFixedValue", "U", CONDITION_NORMAL_SPEED, .values = "uniformValue"},
    {"flowRateInletVelocity", "U", CONDITION_FLOW_RATE, .parameter = "volumetricFlowRate"},
    {"pressureInletOutletVelocity", "U", .type = CONDITION_NORMAL_INFLOW},
    {"fixedFluxPressure", "p", .type = CONDITION_GRADIENT},
    {"totalPressure", "p", CONDITION_TOTAL_PRESSURE, .values = "p0"},
    {"turbulentIntensityKineticEnergyInlet turbulentKineticEnergy", "k", CONDITION_INTENSITY,
     .parameter = "intensity"},
    {"turbulentMixingLengthDissipationRateInlet turbulentEpsilon", "epsilon",
     CONDITION_MIXING_LENGTH, .parameter = "mixingLength"},
    {"turbulentMixingLengthFrequencyInlet turbulentOmega", "omega", CONDITION_MIXING_LENGTH,
     .parameter = "mixingLength"},
    {"kqRWallFunction", "k", .type = CONDITION_GRADIENT},
    {"epsilonWallFunction", "epsilon", .type = CONDITION_WALL_CELL, .is_wall_function = true},
    {"omegaWallFunction", "omega", .type = CONDITION_WALL_CELL, .is_wall_function = true},
    {"calculated", "nut", .type = CONDITION_CALCULATED},
    {"nutLowReWallFunction", "nut", .type = CONDITION_FIXED, .is_wall_function = true},
    {"nutkWallFunction", "nut", CONDITION_WALL_LAW, .law = LAW_FROM_ENERGY,
     .is_wall_function = true},
    {"nutUWallFunction", "nut", CONDITION_WALL_LAW, .law = LAW_FROM_SPEED,
     .is_wall_function = true},
    {"nutUSpaldingWallFunction", "nut", CONDITION_WALL_LAW, .law = LAW_SPALDING,
     .is_wall_function = true},
    {"nutUBlendedWallFunction", "nut", CONDITION_WALL_LAW, .law = LAW_BLENDED,
     .is_wall_function = true},
};

// These stay refused even where a macro refers to them, which would make them count as variables.
static void refuse_options(FoamImport *import, const Entry *dictionary, const char *keys) {
    for (size_t index = 0; index < foam_count_entries(dictionary); index++) {
        const Entry *entry = &dictionary->entries[index];
        if (import_matches_any(keys, entry->key))
            import_refuse(import, entry, "the option %s is not supported", entry->key);
    }
}

// Entries that OpenFOAM writes with their default values.
static void check_default_options(FoamImport *import, const Entry *dictionary) {
    refuse_options(import, dictionary, "ramp tangentialVelocity massFlowRate meanVelocity profile");
    import_expect_word(import, dictionary, "phi", "phi");
    import_expect_word(import, dictionary, "U", "U");
    import_expect_word(import, dictionary, "k", "k");
    import_expect_switch(import, dictionary, "extrapolateProfile", false);
    import_expect_switch(import, dictionary, "supersonic", false);
}

static void read_face_values(FoamImport *import, const SteadyPatch *patch, int quantity,
                             const char *key, Condition *condition) {
    const Entry *entry = import_require(import, condition->entry, key);
    Dimensions dimensions = get_quantity_dimensions(import->steady, quantity);
    dimensions.length -= condition->type == CONDITION_GRADIENT;
    int width = condition->type == CONDITION_NORMAL_SPEED ? 1 : quantity_width(quantity);
    import_check(import, foam_values(entry, width, dimensions, &condition->given, &import->error));
    const ListPlace *list = condition->given.list;
    if (list && list->count != patch->foam->face_count)
        import_refuse(import, entry, "%s has %lld values, but the patch %s has %lld faces", key,
                      (long long)list->count, patch->name, (long long)patch->foam->face_count);
}

static void read_parameter(FoamImport *import, const char *key, Condition *condition) {
    const Entry *entry = import_require(import, condition->entry, key);
    if (condition->type == CONDITION_MIXING_LENGTH)
        import_read_positive(import, entry, KINEMATIC_DIMENSIONS(1, 0), &condition->parameter);
    else
        import_read_number(import, entry,
                           condition->type == CONDITION_ROTATING    ? KINEMATIC_DIMENSIONS(0, -1)
                           : condition->type == CONDITION_FLOW_RATE ? KINEMATIC_DIMENSIONS(3, -1)
                                                                    : DIMENSIONLESS,
                           &condition->parameter);
}

static void read_rotation_axis(FoamImport *import, Condition *condition) {
    import_read_vector(import, import_require(import, condition->entry, "origin"),
                       KINEMATIC_DIMENSIONS(1, 0), &condition->origin);
    const Entry *axis = import_require(import, condition->entry, "axis");
    if (import_read_vector(import, axis, DIMENSIONLESS, &condition->axis) &&
        vector_length(condition->axis) == 0)
        import_refuse(import, axis, "axis must have a length above 0");
}

// Version 14 of openfoam.org takes Cmu from the patch. All others take that of the model.
static void read_mixing_length_constant(FoamImport *import, const char *type,
                                        Condition *condition) {
    const Entry *entry = foam_find(condition->entry, "Cmu");
    condition->c_mu = C_MU;
    bool is_set = import_read_positive(import, entry, DIMENSIONLESS, &condition->c_mu);
    if (import->is_foundation && (import->version >= 14 || !import_matches_any("*Inlet", type)))
        return;
    double model_value = turbulence_get_c_mu(import->steady->model, import->steady->coefficients);
    if (is_set && condition->c_mu != model_value)
        import_refuse(import, entry,
                      "Cmu %g is not read by this version of OpenFOAM, which takes the model's %g",
                      condition->c_mu, model_value);
    condition->c_mu = model_value;
}

static void read_condition_entries(FoamImport *import, SteadyPatch *patch, int quantity,
                                   size_t row) {
    Condition *condition = &patch->conditions[quantity];
    const Entry *type = foam_peek(condition->entry, "type");
    const TurbulenceModel *model = import->steady->model;
    condition->type = CONDITIONS[row].type;
    condition->law = CONDITIONS[row].law;
    check_default_options(import, condition->entry);
    if (CONDITIONS[row].values)
        read_face_values(import, patch, quantity, CONDITIONS[row].values, condition);
    if (CONDITIONS[row].parameter)
        read_parameter(import, CONDITIONS[row].parameter, condition);
    if (CONDITIONS[row].is_wall_function)
        import_read_wall_function(import, patch, quantity);
    if (condition->type == CONDITION_ROTATING)
        read_rotation_axis(import, condition);
    if (condition->type == CONDITION_MIXING_LENGTH)
        read_mixing_length_constant(import, foam_token(type, 0), condition);
    if (condition->type == CONDITION_WALL_LAW && condition->law == LAW_FROM_ENERGY &&
        model->scale == SCALE_NONE)
        import_refuse(import, type, "%s needs k, which %s does not have", foam_token(type, 0),
                      model->foam_name);
}

static bool matches_nonempty_patch(const Steady *steady, const Entry *entry) {
    for (const SteadyPatch *patch = steady->patches; patch < steady->patches + steady->patch_count;
         patch++)
        if (strcmp(patch->foam->type, "empty") != 0 && foam_key_matches(entry, patch->name))
            return true;
    return false;
}

// The field's type on a constraint patch must be the patch's own. OpenFOAM exempts an empty patch
// from a pattern such as ".*".
static void check_constraint(FoamImport *import, const SteadyPatch *patch, const Entry *entry) {
    const char *patch_type = patch->foam->type;
    if (!entry || (entry->is_pattern && strcmp(patch_type, "empty") == 0 &&
                   matches_nonempty_patch(import->steady, entry)))
        return;
    const Entry *type =
        import_require(import, import_get_dictionary(import, foam_mark(entry, USAGE_READ)), "type");
    const char *name = import_get_word(import, type, patch_type);
    if (strcmp(name, patch_type) == 0)
        return;
    foam_mark(entry, USAGE_READ_WHOLE);
    import_refuse(import, type,
                  "patch %s: the condition %s is not supported on a patch of type %s; expected %s",
                  patch->name, name, patch_type, patch_type);
}

static void read_condition(FoamImport *import, const Entry *boundary_field, SteadyPatch *patch,
                           int quantity) {
    const Entry *entry = foam_entry_for_patch(boundary_field, patch->foam);
    if (patch->foam->entry->usage == USAGE_READ_WHOLE) // the patch type is refused
        return;
    if (foam_patch_constrains(patch->foam)) {
        check_constraint(import, patch, entry);
        return;
    }
    if (!entry) {
        refusals_add(&import->refusals, boundary_field->file, boundary_field->line,
                     "the patch %s has no condition", patch->name);
        return;
    }
    patch->conditions[quantity].entry = import_get_dictionary(import, foam_mark(entry, USAGE_READ));
    const Entry *type = import_require(import, patch->conditions[quantity].entry, "type");
    const char *name = import_get_word(import, type, nullptr);
    const char *field = quantity_name(import->steady, quantity);
    for (size_t row = 0; name && row < COUNT_OF(CONDITIONS); row++) {
        if (import_matches_any(CONDITIONS[row].names, name) &&
            import_matches_any(CONDITIONS[row].fields, field)) {
            read_condition_entries(import, patch, quantity, row);
            return;
        }
    }
    foam_mark(entry, USAGE_READ_WHOLE);
    if (name)
        import_refuse(import, type, "patch %s: the condition %s is not supported for %s",
                      patch->name, name, field);
}

void import_read_field(FoamImport *import, int quantity) {
    Steady *steady = import->steady;
    char *name = format_text("%s/%s", import->start_directory, quantity_name(steady, quantity));
    // openfoam.org falls back on FIELD.orig.
    char *original = format_text("%s.orig", name);
    bool reads_original = import->is_foundation && !import_has_file(import->files->folder, name) &&
                          import_has_file(import->files->folder, original);
    const Entry *file = steady->field_files[quantity] =
        import_read_file(import, reads_original ? original : name);
    free(original);
    free(name);
    refuse_options(import, file, "referenceLevel sources");
    Dimensions dimensions = get_quantity_dimensions(steady, quantity);
    const Entry *entry = foam_find(file, "dimensions");
    if (entry)
        import_check(import, foam_check_dimensions(entry, dimensions, &import->error));
    entry = import_require(import, file, "internalField");
    import_check(import, foam_values(entry, quantity_width(quantity), dimensions,
                                     &steady->initial[quantity], &import->error));
    const Entry *boundary_field =
        import_get_dictionary(import, import_require(import, file, "boundaryField"));
    for (int index = 0; index < steady->patch_count; index++) {
        SteadyPatch *patch = &steady->patches[index];
        patch->conditions[quantity] =
            (Condition){.type = CONDITION_SLIP, .wall = wall_get_defaults(SCALE_NONE)};
        if (boundary_field)
            read_condition(import, boundary_field, patch, quantity);
    }
}
