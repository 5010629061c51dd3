#include "bench/prediction/meshes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/case/case_keys.h"
#include "verify/records.h"

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

// Defaults are left out, since an aircraft refuses the keys of the box even at their defaults.
static Words deciding_keys(const json_t *run) {
    Case plain = case_defaults();
    json_t *defaults = case_to_json(&plain);
    Words keys = {};
    words_add(&keys, "time.steps=1"); // a case must have an end
    const char *name = nullptr;
    json_t *value = nullptr;
    json_object_foreach(json_object_get(run, "settings"), name, value) {
        bool decides = starts_with(name, "mesh.") || starts_with(name, "scheme.") ||
                       starts_with(name, "boundaries.");
        if (decides && json_is_string(value) && !json_equal(value, json_object_get(defaults, name)))
            words_take(&keys, format_text("%s=%s", name, json_string_value(value)));
    }
    json_decref(defaults);
    case_free(&plain);
    return keys;
}

static bool names_a_file(const char *value) {
    return value[0] && strcasecmp(value, "none") != 0;
}

static void add_key(MeshChoice *mesh, const IniEntry *entry) {
    words_take(&mesh->keys, format_text("%s.%s=%s", entry->section, entry->key, entry->value));
}

// The entry that says where the measured file is now, or null.
static const IniEntry *new_place(const json_t *run, const IniFile *overrides) {
    const char *file = record_text(json_object_get(run, "settings"), "mesh.file");
    const IniEntry *entry = ini_file_find(overrides, "mesh", "file");
    return names_a_file(file) && access(file, R_OK) != 0 ? entry : nullptr;
}

MeshChoice mesh_of_run(const json_t *run, const IniFile *overrides) {
    const char *file = record_text(json_object_get(run, "settings"), "mesh.file");
    MeshChoice mesh = {.keys = deciding_keys(run),
                       .generated = !names_a_file(file),
                       .cells = record_number(run, "cells"),
                       .hash = record_text(run, "mesh_hash")};
    if (new_place(run, overrides))
        add_key(&mesh, new_place(run, overrides));
    return mesh;
}

static void change(MeshChoice *mesh, const IniEntry *entry) {
    bool of_mesh = strcasecmp(entry->section, "mesh") == 0;
    if (of_mesh && strcasecmp(entry->key, "cells") == 0)
        return;
    add_key(mesh, entry);
    mesh->hash = nullptr;
    if (of_mesh && strcasecmp(entry->key, "file") == 0) {
        mesh->generated = !names_a_file(entry->value);
        mesh->cells = 0;
    }
}

MeshChoice mesh_changed(const json_t *run, const IniFile *overrides) {
    MeshChoice mesh = mesh_of_run(run, overrides);
    const IniEntry *moved = new_place(run, overrides);
    for (size_t at = 0; at < overrides->count; at++)
        if (!moved || &overrides->entries[at] != moved)
            change(&mesh, &overrides->entries[at]);
    return mesh;
}

double mesh_wanted_cells(const IniFile *overrides) {
    const IniEntry *entry = ini_file_find(overrides, "mesh", "cells");
    int64_t cells = 0;
    if (entry)
        KEY_COUNT.parse(keys_find(CASE_KEYS, "mesh.cells"), entry, &cells);
    return (double)cells;
}

MeshChoice mesh_resized(const MeshChoice *mesh, double cells) {
    MeshChoice resized = {.generated = true, .cells = cells};
    for (size_t at = 0; at < mesh->keys.count; at++) {
        const char *key = mesh->keys.items[at];
        if (!starts_with(key, "mesh.cells=") && !starts_with(key, "mesh.divisions="))
            words_add(&resized.keys, key);
    }
    words_take(&resized.keys, format_text("mesh.cells=%.0f", cells));
    return resized;
}

void mesh_choice_free(MeshChoice *mesh) {
    words_free(&mesh->keys);
}
