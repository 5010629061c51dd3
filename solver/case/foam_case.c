#include "solver/case/foam_case.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/keys.h"
#include "solver/case/openfoam/import.h"

bool foam_is_case(const char *path) {
    return path[0] && import_has_file(path, FOAM_CONTROL_FILE);
}

// `mesh_override` replaces the mesh of the case unless it is null.
static void read_settings(FoamImport *import, const char *mesh_override) {
    import_read_controls(import);
    if (mesh_override)
        import->mesh_directory = mesh_override;
    import_read_patches(import);
    import_read_physics(import);
    import_read_functions(import);
}

bool foam_translate(const char *folder, IniFile *entries, Error *error) {
    Steady steady = {.files.folder = folder};
    FoamImport import = {.steady = &steady, .files = &steady.files, .settings = entries};
    read_settings(&import, nullptr);
    bool has_controls = import.controls != nullptr;
    if (has_controls)
        import_add_setting(&import, import.controls, "flow", "equations", "incompressible");
    refusals_finish(&import.refusals, has_controls ? &(Error){} : error);
    foam_files_free(&steady.files);
    return has_controls;
}

// Whether --set has changed the directions of forceCoeffs.
static bool is_direction_overridden(const IniFile *translated, const FlowSettings *flow) {
    const IniEntry *entry = ini_file_find(translated, "flow", "direction");
    char *direction = KEY_THREE_REALS.format(nullptr, flow->direction);
    bool is_overridden = !entry || strcmp(entry->value, direction) != 0 || flow->incidence != 0 ||
                         flow->up != UP_AUTO;
    free(direction);
    return is_overridden;
}

bool foam_read_problem(Case *settings, Error *error) {
    Steady *steady = settings->foam = NEW(Steady, 1);
    steady->files.folder = settings->path;
    IniFile translated = {};
    FoamImport import = {.steady = steady, .files = &steady->files, .settings = &translated};
    read_settings(&import, settings->mesh.file);
    if (is_direction_overridden(&translated, &settings->flow))
        steady->lift_direction = (Vector3){};
    steady_set_model(steady, TURBULENCE_MODELS[settings->coupled.turbulence]);
    import_read_coefficients(&import);
    import_read_pressure_reference(&import);
    import_read_schemes(&import);
    for (int quantity = 0; import.start_directory && quantity < quantity_count(steady); quantity++)
        import_read_field(&import, quantity);
    import_refuse_unread(&import);
    ini_file_free(&translated);
    return refusals_finish(&import.refusals, error);
}
