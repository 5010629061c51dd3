#include "solver/case/openfoam/import.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/keys.h"

bool import_check(FoamImport *import, bool succeeded) {
    refusals_collect_error(&import->refusals, &import->error);
    return succeeded;
}

bool import_has_file(const char *directory, const char *name) {
    char *path = format_text("%s/%s", directory, name);
    char *found = foam_file_at(path);
    bool exists = found != nullptr;
    free(found);
    free(path);
    return exists;
}

void import_mark_file_read(FoamImport *import, const char *directory, const char *name) {
    char *path = format_text("%s/%s", directory, name);
    char *found = foam_file_at(path);
    if (found)
        foam_mark_path_read(import->files, found);
    free(found);
    free(path);
}

void import_register_dictionary(FoamImport *import, const char *name, const Entry *root) {
    assert(import->dictionary_count < MAX_DICTIONARY_COUNT);
    import->dictionaries[import->dictionary_count].name = foam_copy_string(import->files, name);
    import->dictionaries[import->dictionary_count++].root = root;
}

const Entry *import_read_file(FoamImport *import, const char *name) {
    const Entry *root = foam_read(import->files, name, &import->error);
    if (!import_check(import, root != nullptr)) {
        import->has_syntax_error |= import_has_file(import->files->folder, name);
        return nullptr;
    }
    bool is_field = !import_matches_any("system/* constant/*", name);
    char *generic_name =
        format_text("%s%s", is_field ? "0" : "", is_field ? strchr(name, '/') : name);
    import_register_dictionary(import, generic_name, root);
    free(generic_name);
    return root;
}

const Entry *import_read_settings_file(FoamImport *import, const char *name) {
    uint32_t checksum = import->files->checksum;
    const Entry *root = import_read_file(import, name);
    import->files->checksum = checksum;
    return root;
}

const Entry *import_require(FoamImport *import, const Entry *dictionary, const char *key) {
    const Entry *entry = foam_require(dictionary, key, &import->error);
    return import_check(import, entry != nullptr) ? entry : nullptr;
}

const Entry *import_get_dictionary(FoamImport *import, const Entry *entry) {
    if (!entry || entry->is_dictionary)
        return entry;
    import_refuse(import, entry, "%s must be a dictionary in braces", entry->key);
    return nullptr;
}

const char *import_get_word(FoamImport *import, const Entry *entry, const char *fallback) {
    return entry && import_check(import, foam_check_word(entry, &import->error))
               ? foam_token(entry, 0)
               : fallback;
}

bool import_get_switch(FoamImport *import, const Entry *dictionary, const char *key,
                       bool fallback) {
    bool value = foam_switch_or(dictionary, key, fallback, &import->error);
    return refusals_collect_error(&import->refusals, &import->error) ? value : fallback;
}

bool import_read_number(FoamImport *import, const Entry *entry, Dimensions dimensions,
                        double *value) {
    return entry && import_check(import, foam_number(entry, dimensions, value, &import->error));
}

bool import_read_positive(FoamImport *import, const Entry *entry, Dimensions dimensions,
                          double *value) {
    double number = 0;
    if (!import_read_number(import, entry, dimensions, &number))
        return false;
    if (number > 0)
        *value = number;
    else
        import_refuse(import, entry, "%s must be above 0, found %g", entry->key, number);
    return number > 0;
}

bool import_read_vector(FoamImport *import, const Entry *entry, Dimensions dimensions,
                        Vector3 *value) {
    FoamValues values;
    if (!import_check(import, foam_values(entry, 3, dimensions, &values, &import->error)))
        return false;
    if (values.list)
        import_refuse(import, entry, "%s must be one vector, not a list", entry->key);
    else
        memcpy(value->at, values.uniform, sizeof value->at);
    return !values.list;
}

bool import_matches_any(const char *patterns, const char *name) {
    char *copy = format_text("%s", patterns);
    char *remainder = nullptr;
    const char *pattern = strtok_r(copy, " ", &remainder);
    while (pattern && fnmatch(pattern, name, FNM_PATHNAME) != 0)
        pattern = strtok_r(nullptr, " ", &remainder);
    bool matches = pattern != nullptr;
    free(copy);
    return matches;
}

void import_expect_word(FoamImport *import, const Entry *dictionary, const char *key,
                        const char *expected) {
    const Entry *entry = foam_find(dictionary, key);
    const char *word = import_get_word(import, entry, nullptr);
    if (word && !import_matches_any(expected, word))
        import_refuse(import, entry, "%s %s is not supported; expected %s%s", key, word,
                      strchr(expected, ' ') ? "one of: " : "", expected);
}

void import_expect_switch(FoamImport *import, const Entry *dictionary, const char *key,
                          bool expected) {
    if (import_get_switch(import, dictionary, key, expected) == expected)
        return;
    const Entry *entry = foam_find(dictionary, key);
    import_refuse(import, entry, "%s %s is not supported; expected %s", key, foam_token(entry, 0),
                  expected ? "on" : "off");
}

void import_add_setting(FoamImport *import, const Entry *source, const char *section,
                        const char *key, const char *value) {
    IniEntry location = {.origin = format_text("%s:%ld", source->file, source->line), .folder = ""};
    ini_file_add(import->settings, &location, section, key, value);
    free(location.origin);
}

void import_add_numbers(FoamImport *import, const Entry *source, const char *section,
                        const char *key, int count, const double *values) {
    char *string = (count == 1 ? KEY_REAL : KEY_THREE_REALS).format(nullptr, values);
    import_add_setting(import, source, section, key, string);
    free(string);
}
