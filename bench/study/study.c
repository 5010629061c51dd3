#include "bench/study/study.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "bench/machine/setup.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case_keys.h"
#include "solver/case/nearest.h"

static const char DEFAULTS[] = "defaults";
static const char CASE[] = "case";

enum { MAX_ROWS = 100000 };

static bool check_key(const IniEntry *entry, Error *error) {
    if (strcasecmp(entry->key, CASE) == 0 || is_case_key(entry->key) ||
        keys_find(SETUP_KEYS, entry->key))
        return true;
    char *name = format_text("%s.%s", entry->section, entry->key);
    if (is_case_key(name))
        error_set_at(error, entry->origin, 0,
                     "'%s' under [%s] is how a case file says it. A study names that file with "
                     "`case = FILE`, and overrides it with `%s = VALUE`",
                     entry->key, entry->section, name);
    free(name);
    Nearest nearest = {.wanted = entry->key};
    nearest_offer(&nearest, CASE);
    keys_offer(SETUP_KEYS, &nearest);
    keys_offer(CASE_KEYS, &nearest);
    return fail_at(error, entry->origin, 0, "unknown key '%s'; did you mean '%s'?", entry->key,
                   nearest.name);
}

// Between digits, a comma may also be a decimal comma or a thousands separator.
static bool may_be_one_number(const Key *key, const char *value, const char *comma) {
    size_t digits = strspn(comma + 1, "0123456789");
    return key && comma > value && isdigit((unsigned char)comma[-1]) &&
           (key->type->has_fractions ? digits > 0 : digits == 3);
}

static bool takes_one_value(const char *key) {
    static const char *const KEYS[] = {"sample",       "repeats",   "scaling", "time_limit",
                                       "second_build", "tolerance", "criteria"};
    for (size_t at = 0; at < COUNT_OF(KEYS); at++)
        if (strcasecmp(key, KEYS[at]) == 0)
            return true;
    return false;
}

static bool check_commas(const IniEntry *entry, Error *error) {
    const char *value = entry->value;
    for (const char *comma = strchr(value, ','); comma; comma = strchr(comma + 1, ',')) {
        if (takes_one_value(entry->key))
            return fail_at(error, entry->origin, 0, "%s takes one value, not a list", entry->key);
        if (may_be_one_number(keys_find(CASE_KEYS, entry->key), value, comma))
            return fail_at(error, entry->origin, 0,
                           "'%s' is ambiguous: write numbers without commas, and a space after "
                           "each comma of a list",
                           value);
    }
    return true;
}

// A comma in brackets is part of a formula.
static size_t item_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
        depth += (text[length] == '(') - (text[length] == ')');
    return length;
}

static bool add_axis(Section *section, const IniEntry *entry, Error *error) {
    RESERVE(section->axes, section->capacity, section->axis_count + 1);
    Axis *axis = &section->axes[section->axis_count++];
    *axis = (Axis){.setup_key = keys_find(SETUP_KEYS, entry->key)};
    // An item is stored as the case file would have it: "mesh.cells" is the key cells of [mesh].
    const char *dot = strchr(entry->key, '.');
    char *prefix = ini_bare_text(entry->key, dot ? (size_t)(dot - entry->key) : 0);
    bool is_set = axis->setup_key && axis->setup_key->type == &KEY_INVARIANCES;
    bool valid = check_commas(entry, error);
    for (const char *rest = entry->value; valid && rest;) {
        size_t length = is_set ? strlen(rest) : item_length(rest);
        char *item = ini_bare_text(rest, length);
        valid = item[0] || fail_at(error, entry->origin, 0, "%s has an empty value", entry->key);
        ini_file_add(&axis->values, entry, prefix, dot ? dot + 1 : entry->key, item);
        free(item);
        rest = rest[length] ? rest + length + 1 : nullptr;
    }
    free(prefix);
    return valid;
}

// Adds the keys of the case that are set under `heading` and that the section does not replace.
static bool add_case_axes(const IniFile *file, const char *heading, Section *section,
                          Error *error) {
    for (size_t at = 0; at < file->count; at++) {
        const IniEntry *entry = &file->entries[at];
        if (!entry->key || strcasecmp(entry->section, heading) != 0 || !is_case_key(entry->key))
            continue;
        const IniEntry *own = ini_file_find(file, section->name, entry->key);
        if ((!own || own == entry) && !add_axis(section, entry, error))
            return false;
    }
    return true;
}

static const IniEntry *find_inherited(const IniFile *file, const char *section, const char *key) {
    const IniEntry *own = ini_file_find(file, section, key);
    return own ? own : ini_file_find(file, DEFAULTS, key);
}

static bool fill_section(const IniFile *file, const IniEntry *heading, Section *section,
                         Error *error) {
    const IniEntry *cases = find_inherited(file, section->name, CASE);
    if (!cases)
        return fail_at(error, heading->origin, 0, "[%s] names no case; add one, such as case = tgv",
                       section->name);
    if (!add_axis(section, cases, error) || !add_case_axes(file, DEFAULTS, section, error) ||
        !add_case_axes(file, section->name, section, error))
        return false;
    for (size_t row = 0; row < SETUP_KEYS.count; row++) {
        const IniEntry *entry = find_inherited(file, section->name, SETUP_KEYS.rows[row].name);
        if (entry && !add_axis(section, entry, error))
            return false;
    }
    double rows = 1;
    for (size_t axis = 0; axis < section->axis_count; axis++)
        rows *= (double)section->axes[axis].values.count;
    return rows <= (double)MAX_ROWS ||
           fail_at(error, heading->origin, 0, "[%s] has %.0f combinations; the limit is %d",
                   section->name, rows, MAX_ROWS);
}

static bool add_section(const IniFile *file, const IniEntry *heading, Study *study, Error *error) {
    for (size_t at = 0; at < study->count; at++)
        if (strcasecmp(study->sections[at].name, heading->section) == 0)
            return fail_at(error, heading->origin, 0, "there is a section [%s] already",
                           heading->section);
    RESERVE(study->sections, study->capacity, study->count + 1);
    Section *section = &study->sections[study->count++];
    *section = (Section){.name = format_text("%s", heading->section)};
    return fill_section(file, heading, section, error);
}

bool study_read(const char *path, const char *builds, Study *study, Error *error) {
    *study = (Study){};
    IniFile file = {};
    bool valid = ini_file_read(path, &file, error);
    for (size_t at = 0, count = file.count; valid && builds && at < count; at++)
        if (!file.entries[at].key && !is_program_entry(&file, &file.entries[at]))
            ini_file_add(&file, &(IniEntry){.origin = "--builds", .folder = ""},
                         file.entries[at].section, "builds", builds);
    valid = valid && programs_read(&file, &study->programs, error);
    for (size_t at = 0; valid && at < file.count; at++) {
        const IniEntry *entry = &file.entries[at];
        valid = !entry->key || is_program_entry(&file, entry) || check_key(entry, error);
    }
    for (size_t at = 0; valid && at < file.count; at++) {
        const IniEntry *entry = &file.entries[at];
        if (!entry->key && strcasecmp(entry->section, DEFAULTS) != 0 &&
            !is_program_entry(&file, entry))
            valid = add_section(&file, entry, study, error);
    }
    ini_file_free(&file);
    return valid && (study->count > 0 ||
                     fail_at(error, path, 0, "a study needs a [section] other than [defaults]"));
}

void study_free(Study *study) {
    for (size_t at = 0; at < study->count; at++) {
        Section *section = &study->sections[at];
        for (size_t axis = 0; axis < section->axis_count; axis++)
            ini_file_free(&section->axes[axis].values);
        free(section->axes);
        free(section->name);
    }
    free(study->sections);
    programs_free(&study->programs);
}
