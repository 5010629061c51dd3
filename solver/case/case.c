#include "solver/case/case.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/case/case_keys.h"
#include "solver/case/foam_case.h"
#include "solver/case/formula/formulas.h"
#include "solver/case/key_effects.h"
#include "solver/case/scheme.h"
#include "solver/case/ucns3d.h"

Case case_defaults(void) {
    Case settings = {};
    keys_store_defaults(CASE_KEYS, &settings);
    return settings;
}

static bool store_boundary(const IniEntry *entry, Case *settings, Error *error) {
    int at = 0;
    while (at < settings->boundary_count && strcmp(settings->boundaries[at].name, entry->key) != 0)
        at++;
    if (at == settings->boundary_count) {
        size_t capacity = (size_t)settings->boundary_count++;
        RESERVE(settings->boundaries, capacity, settings->boundary_count);
        settings->boundaries[at] = (BoundarySetting){.name = format_text("%s", entry->key)};
    }
    BoundarySetting *boundary = &settings->boundaries[at];
    free(boundary->origin);
    boundary->origin = format_text("%s", entry->origin);
    return key_store(BOUNDARY_KEY, entry, boundary, error);
}

static bool store_entries(const IniFile *file, Case *settings, Error *error) {
    for (size_t at = 0; at < file->count; at++) {
        const IniEntry *entry = &file->entries[at];
        if (entry->key && is_formula_key(entry->section, entry->key))
            continue;
        if (!formulas_check_scalar_key(entry, error))
            return false;
        bool is_boundary = entry->key && strcasecmp(entry->section, "boundaries") == 0;
        if (is_boundary ? !store_boundary(entry, settings, error)
                        : !keys_store(CASE_KEYS, entry, settings, error))
            return false;
    }
    // Whichever of the two comes later decides the size of the box.
    const IniEntry *cells = ini_file_find(file, "mesh", "cells");
    const IniEntry *divisions = ini_file_find(file, "mesh", "divisions");
    if (cells && (!divisions || cells > divisions))
        memset(settings->mesh.box.divisions, 0, sizeof settings->mesh.box.divisions);
    return true;
}

static bool check_one_size(const IniFile *file, Error *error) {
    const IniEntry *cells = ini_file_find(file, "mesh", "cells");
    const IniEntry *divisions = ini_file_find(file, "mesh", "divisions");
    return !cells || !divisions ||
           fail_at(error, divisions->origin, 0,
                   "mesh.divisions and mesh.cells both give the size of the box; remove one");
}

// Checked here, where the line that names the file is still known.
static bool check_mesh_file(const IniFile *file, const IniFile *overrides, const Case *settings,
                            Error *error) {
    const IniEntry *entry = ini_file_find(overrides, "mesh", "file");
    entry = entry ? entry : ini_file_find(file, "mesh", "file");
    return !settings->mesh.file || access(settings->mesh.file, R_OK) == 0 ||
           fail_at(error, entry->origin, 0, "the mesh %s cannot be opened: %s", settings->mesh.file,
                   strerror(errno));
}

static bool check_has_limit(const Case *settings, Error *error) {
    return settings->time.steps != INT64_MAX || isfinite(settings->time.end) ||
           fail_at(error, settings->path, 0, "the run has no end: set time.steps or time.end");
}

// Keys of the other solver would be ignored in silence.
static bool check_keys_apply(const IniFile *file, const Case *settings, Error *error) {
    for (size_t at = 0; at < file->count; at++) {
        const IniEntry *entry = &file->entries[at];
        char *name = format_text("%s.%s", entry->section, entry->key ? entry->key : "");
        bool foreign = entry->key && !case_key_applies(name, settings);
        if (foreign)
            error_set_at(error, entry->origin, 0, "%s has no use in %s", name,
                         settings->foam              ? "an OpenFOAM case"
                         : case_is_coupled(settings) ? "incompressible flow"
                                                     : "compressible flow");
        free(name);
        if (foreign)
            return false;
    }
    return true;
}

// An infinite Mach number puts the free stream's pressure at 0, for formulas too.
static bool take_out_compressibility(Case *settings) {
    if (case_is_coupled(settings))
        settings->flow.mach = INFINITY;
    return true;
}

static bool settle_coupled(const IniFile *file, const IniFile *overrides, Case *settings,
                           Error *error) {
    static constexpr int64_t MOST_STEPS = 5000;
    FlowSettings *flow = &settings->flow;
    if (settings->time.steps == INT64_MAX)
        settings->time.steps = MOST_STEPS;
    if (!ini_file_find(file, "flow", "initial") && !ini_file_find(overrides, "flow", "initial") &&
        flow->initial != &FORMULA_FLOW)
        flow->initial = &FREE_STREAM;
    if (flow->kinematic_viscosity == 0 ||
        (ini_file_find(overrides, "flow", "reynolds") &&
         !ini_file_find(overrides, "flow", "kinematic_viscosity")))
        flow->kinematic_viscosity = flow->speed * flow->length / flow->reynolds;
    settings->coupled.has_only_step_count =
        settings->coupled.tolerance == 0 && ini_file_find(overrides, "time", "steps");
    if (settings->coupled.tolerance == 0)
        settings->coupled.tolerance = settings->coupled.turbulence ? 1e-5 : 1e-9;
    return !foam_is_case(settings->path) || foam_read_problem(settings, error);
}

bool case_is_folder(const char *path) {
    return ucns3d_is_case(path) || foam_is_case(path);
}

// The defaults of mesh.periodic and flow.initial are for the generated box.
static void resolve_mesh_defaults(const IniFile *file, const IniFile *overrides, Case *settings) {
    MeshSource *mesh = &settings->mesh;
    mesh->periodic_is_default =
        !ini_file_find(file, "mesh", "periodic") && !ini_file_find(overrides, "mesh", "periodic");
    bool has_default_flow = settings->flow.initial == FLOWS[0] &&
                            !ini_file_find(file, "flow", "initial") &&
                            !ini_file_find(overrides, "flow", "initial");
    if (has_default_flow && (mesh->file || mesh->geometry != GEOMETRY_BOX))
        settings->flow.initial = &FREE_STREAM;
}

static bool apply_entries(const IniFile *file, const IniFile *overrides, Case *result,
                          Error *error) {
    if (!store_entries(file, result, error) || !check_one_size(file, error) ||
        !store_entries(overrides, result, error) ||
        !case_check_aircraft_keys(file, result, error) ||
        !case_check_aircraft_keys(overrides, result, error) ||
        !check_mesh_file(file, overrides, result, error) || !take_out_compressibility(result) ||
        !formulas_read(file, overrides, &result->flow, error))
        return false;
    resolve_mesh_defaults(file, overrides, result);
    return (case_is_coupled(result) ? settle_coupled(file, overrides, result, error)
                                    : check_has_limit(result, error) &&
                                          case_settle_scheme(file, overrides, result, error)) &&
           check_keys_apply(file, result, error) && check_keys_apply(overrides, result, error);
}

bool case_read_with(const char *path, const IniFile *overrides, Case *result, Error *error) {
    *result = case_defaults();
    result->path = format_text("%s", path);
    IniFile file = {};
    bool read = ucns3d_is_case(path) ? ucns3d_translate(path, overrides, &file, result, error)
                : foam_is_case(path) ? foam_translate(path, &file, error)
                                     : ini_file_read(path, &file, error);
    // An importer accounts for its own input, so only the overrides of its case are checked.
    bool valid = read && apply_entries(&file, overrides, result, error) &&
                 case_check_key_effects(case_is_folder(path) ? &(IniFile){} : &file, overrides,
                                        result, error);
    ini_file_free(&file);
    return valid;
}

static bool parse_overrides(int count, const char *const *arguments, IniFile *entries,
                            Error *error) {
    for (int index = 0; index < count; index++)
        if (!ini_file_add_override(entries, arguments[index], error))
            return false;
    return true;
}

bool case_read(const char *path, int override_count, const char *const *overrides, Case *result,
               Error *error) {
    *result = (Case){};
    IniFile entries = {};
    bool valid = parse_overrides(override_count, overrides, &entries, error) &&
                 case_read_with(path, &entries, result, error);
    ini_file_free(&entries);
    return valid;
}

bool case_read_recorded(int count, const char *const *settings, Case *result, Error *error) {
    *result = case_defaults();
    result->path = format_text("%s", "the recorded settings");
    IniFile entries = {};
    bool valid = parse_overrides(count, settings, &entries, error) &&
                 apply_entries(&(IniFile){}, &entries, result, error);
    // A record does not tell a default from a value that was set. A mesh file without boundary
    // names was periodic unless its boundary had a condition.
    result->mesh.periodic_is_default =
        ini_file_find(&entries, "boundaries", "unnamed") != nullptr &&
        result->mesh.periodic_is_default;
    ini_file_free(&entries);
    return valid;
}

static void set_value(json_t *object, const char *name, const Key *key, const void *target) {
    char *text = key_format(key, target);
    json_object_set_new(object, name, json_string(text));
    free(text);
}

json_t *case_to_json(const Case *settings) {
    json_t *object = json_object();
    for (const Key *key = CASE_KEYS.rows; key != BOUNDARY_KEY; key++)
        if (key->initial && case_key_applies(key->name, settings))
            set_value(object, key->name, key, settings);
    if (settings->foam)
        json_object_set_new(object, "openfoam.checksum",
                            json_sprintf("%08x", (unsigned)settings->foam->files.checksum));
    formulas_to_json(settings->flow.formulas, object);
    for (int at = 0; at < settings->boundary_count; at++) {
        char *name = format_text("boundaries.%s", settings->boundaries[at].name);
        set_value(object, name, BOUNDARY_KEY, &settings->boundaries[at]);
        free(name);
    }
    return object;
}

void case_free(Case *settings) {
    keys_release(CASE_KEYS, settings);
    for (int at = 0; at < settings->boundary_count; at++) {
        free(settings->boundaries[at].name);
        free(settings->boundaries[at].origin);
    }
    free(settings->boundaries);
    mesh_requirements_free(&settings->mesh_requirements);
    formulas_free(settings->flow.formulas);
    if (settings->foam)
        foam_files_free(&settings->foam->files);
    free(settings->foam);
    free(settings->path);
    *settings = (Case){};
}
