// The viscosity, the turbulence model with its coefficients and bounds, and the optional models.
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/openfoam/import.h"

// openfoam.org has renamed the file, and reads the former name if the new one is absent.
static const char *select_file(const FoamImport *import, const char *former_name,
                               const char *foundation_name) {
    const char *directory = import->files->folder;
    return import->is_foundation && (import_has_file(directory, foundation_name) ||
                                     !import_has_file(directory, former_name))
               ? foundation_name
               : former_name;
}

static void read_viscosity(FoamImport *import) {
    const Entry *file = import_read_settings_file(
        import, select_file(import, "constant/transportProperties", "constant/physicalProperties"));
    import_expect_word(import, file, "transportModel", "Newtonian");
    import_expect_word(import, file, "viscosityModel", "constant Newtonian");
    const Entry *entry = import_require(import, file, "nu");
    double viscosity = 0;
    if (import_read_positive(import, entry, KINEMATIC_DIMENSIONS(2, -1), &viscosity))
        import_add_numbers(import, entry, "flow", "kinematic_viscosity", 1, &viscosity);
}

static void read_ras_model(FoamImport *import, const Entry *ras) {
    const Entry *entry = foam_find(ras, "model");
    entry = entry ? entry : import_require(import, ras, "RASModel");
    const char *name = import_get_word(import, entry, nullptr);
    if (!import_get_switch(import, ras, "turbulence", true))
        import_refuse(import, foam_find(ras, "turbulence"),
                      "turbulence off: frozen turbulence is not supported; for none, set "
                      "simulationType laminar");
    for (size_t index = 0; name && index < TURBULENCE_MODEL_COUNT; index++) {
        if (strcmp(name, TURBULENCE_MODELS[index]->foam_name) == 0) {
            import_add_setting(import, entry, "coupled", "turbulence",
                               TURBULENCE_MODELS[index]->name);
            import->ras = ras;
            return;
        }
    }
    foam_mark(ras, USAGE_READ_WHOLE);
    if (name)
        import_refuse(import, entry,
                      "the model %s is not supported; those are SpalartAllmaras, kEpsilon and "
                      "kOmegaSST",
                      name);
}

static void read_simulation_type(FoamImport *import) {
    const Entry *file = import_read_file(
        import, select_file(import, "constant/turbulenceProperties", "constant/momentumTransport"));
    const char *type = foam_token(import_require(import, file, "simulationType"), 0);
    import_expect_word(import, file, "simulationType", "laminar RAS");
    if (strcmp(type, "RAS") == 0)
        read_ras_model(import, import_get_dictionary(import, import_require(import, file, "RAS")));
    if (strcmp(type, "laminar") != 0)
        return;
    const Entry *laminar = import_get_dictionary(import, foam_find(file, "laminar"));
    import_expect_word(import, laminar, "model", "Stokes");
    import_expect_word(import, laminar, "laminarModel", "Stokes");
}

// These files are accepted if they define nothing that is active.
static void refuse_optional_models(FoamImport *import) {
    static const char *const FILES[][2] = {{"constant/fvOptions", "the source"},
                                           {"system/fvOptions", "the source"},
                                           {"constant/fvModels", "the source"},
                                           {"system/fvConstraints", "the constraint"},
                                           {"constant/MRFProperties", "the rotating zone"},
                                           {"constant/porosityProperties", "the porous zone"}};
    for (size_t row = 0; row < COUNT_OF(FILES); row++) {
        const Entry *file = import_has_file(import->files->folder, FILES[row][0])
                                ? import_read_settings_file(import, FILES[row][0])
                                : nullptr;
        for (size_t index = 0; index < foam_count_entries(file); index++) {
            const Entry *entry = &file->entries[index];
            if (!entry->is_dictionary)
                continue;
            // openfoam.org has no switch `active`.
            if (import->is_foundation || import_get_switch(import, entry, "active", true))
                import_refuse(import, entry, "%s %s is not supported", FILES[row][1], entry->key);
            foam_mark(entry, USAGE_READ_WHOLE);
        }
    }
}

static void refuse_mesh_motion(FoamImport *import) {
    static const char NAME[] = "constant/dynamicMeshDict";
    if (!import_has_file(import->files->folder, NAME))
        return;
    const Entry *file = import_read_settings_file(import, NAME);
    import_expect_word(import, file, "dynamicFvMesh", "staticFvMesh");
}

void import_read_physics(FoamImport *import) {
    read_viscosity(import);
    read_simulation_type(import);
    refuse_optional_models(import);
    refuse_mesh_motion(import);
}

// MODEL in openfoam.org 14, else MODELCoeffs, else RAS itself.
static const Entry *find_coefficient_dictionary(FoamImport *import) {
    const char *model = import->steady->model->foam_name;
    char *key = format_text("%sCoeffs", model);
    const Entry *entry = import->is_foundation ? foam_find(import->ras, model) : nullptr;
    const Entry *suffixed = foam_find(import->ras, key);
    if (entry && suffixed)
        import_refuse(import, suffixed, "%s conflicts with the dictionary %s; merge them", key,
                      model);
    free(key);
    entry = import_get_dictionary(import, entry ? entry : suffixed);
    return entry ? entry : import->ras;
}

static void read_lower_bound(FoamImport *import, int equation) {
    Steady *steady = import->steady;
    const char *field = steady->model->fields[equation];
    char *key = format_text("%sMin", field);
    const Entry *entry = foam_find(import->ras, key);
    free(key);
    double *bound = &steady->bounds.min_values[equation];
    if (!import_read_number(import, entry,
                            get_quantity_dimensions(steady, FIRST_TURBULENT + equation), bound))
        return;
    if (*bound < 0)
        import_refuse(import, entry, "%s must not be negative, found %g", entry->key, *bound);
    else if (equation == 1 && import->is_foundation && import->version >= 12)
        import_refuse(import, entry, "%s is not read by OpenFOAM %d, which has nutMaxCoeff instead",
                      entry->key, import->version);
}

// From version 12, openfoam.org bounds epsilon and omega through the viscosity ratio.
static void read_bounds(FoamImport *import) {
    static constexpr double DEFAULT_VISCOSITY_RATIO = 1e5;
    TurbulenceBounds *bounds = &import->steady->bounds;
    bounds->c_mu = turbulence_get_c_mu(import->steady->model, import->steady->coefficients);
    read_lower_bound(import, 0);
    read_lower_bound(import, 1);
    if (!import->is_foundation)
        return;
    if (import->version >= 12 || (import->version == 0 && bounds->min_values[1] == 0))
        bounds->max_viscosity_ratio = DEFAULT_VISCOSITY_RATIO;
    import_read_positive(import, foam_find(import->ras, "nutMaxCoeff"), DIMENSIONLESS,
                         &bounds->max_viscosity_ratio);
}

void import_read_coefficients(FoamImport *import) {
    Steady *steady = import->steady;
    if (!import->ras)
        return;
    if (steady->model->equations == 0) { // as in --set coupled.turbulence=none
        foam_mark(import->ras, USAGE_READ_WHOLE);
        return;
    }
    const Entry *dictionary = find_coefficient_dictionary(import);
    const Coefficient *known = steady->model->coefficients;
    for (size_t index = 0; known[index].name; index++)
        import_read_number(import, foam_find(dictionary, known[index].name), DIMENSIONLESS,
                           &steady->coefficients[index]);
    import_expect_switch(import, dictionary, "F3", false);
    import_expect_switch(import, dictionary, "decayControl", false);
    import_expect_switch(import, dictionary, "ft2", false);
    import_expect_word(import, dictionary, "viscosityModel", "Newtonian");
    import_expect_word(import, import->ras, "viscosityModel", "Newtonian");
    if (steady->model->scale != SCALE_NONE)
        read_bounds(import);
}
