#include "solver/case/keys.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

bool key_store(const Key *key, const IniEntry *entry, void *target, Error *error) {
    if (key->type->parse(key, entry, (char *)target + key->offset))
        return true;
    char *expected = key->type->describe(key);
    bool has_comma = key->type->has_fractions && strchr(entry->value, ',');
    error_set_at(error, entry->origin, 0, "%s must be %s, not '%s'%s", key->name, expected,
                 entry->value, has_comma ? "; write decimals with a point, and no commas" : "");
    free(expected);
    return false;
}

char *key_format(const Key *key, const void *target) {
    return key->type->format(key, (const char *)target + key->offset);
}

const Key *keys_find(KeyTable table, const char *name) {
    for (size_t row = 0; row < table.count; row++)
        if (strcasecmp(table.rows[row].name, name) == 0)
            return &table.rows[row];
    return nullptr;
}

void keys_offer(KeyTable table, Nearest *nearest) {
    for (size_t row = 0; row < table.count; row++)
        nearest_offer(nearest, table.rows[row].name);
}

void keys_store_defaults(KeyTable table, void *target) {
    for (size_t row = 0; row < table.count; row++) {
        const Key *key = &table.rows[row];
        IniEntry entry = {.value = (char *)key->initial, .folder = ""};
        if (key->initial)
            key->type->parse(key, &entry, (char *)target + key->offset);
    }
}

static bool check_heading(KeyTable table, const IniEntry *entry, Error *error) {
    Nearest nearest = {.wanted = entry->section};
    for (size_t row = 0; row < table.count; row++) {
        const char *name = table.rows[row].name;
        char *section = ini_bare_text(name, strcspn(name, "."));
        nearest_offer(&nearest, section);
        free(section);
    }
    return nearest.distance == 0 ||
           fail_at(error, entry->origin, 0, "unknown section [%s]; did you mean [%s]?",
                   entry->section, nearest.name);
}

bool keys_store(KeyTable table, const IniEntry *entry, void *target, Error *error) {
    if (!entry->key)
        return check_heading(table, entry, error);
    char *name = format_text("%s.%s", entry->section, entry->key);
    const Key *key = keys_find(table, name);
    if (!key) {
        Nearest nearest = {.wanted = name};
        keys_offer(table, &nearest);
        error_set_at(error, entry->origin, 0, "unknown key '%s'; did you mean '%s'?", name,
                     nearest.name);
    }
    free(name);
    return key && key_store(key, entry, target, error);
}

void keys_release(KeyTable table, void *target) {
    for (size_t row = 0; row < table.count; row++) {
        const Key *key = &table.rows[row];
        if (key->initial && (key->type == &KEY_TEXT || key->type == &KEY_PATH)) {
            char **field = (char **)((char *)target + key->offset);
            free(*field);
            *field = nullptr;
        }
    }
}
