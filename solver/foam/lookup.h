// Finds entries, and reads their values. A dictionary may be null, and then holds nothing. A lookup
// marks its entry as read unless stated otherwise, so the caller must apply or refuse the value.
#pragma once

#include "solver/foam/dictionary.h"
#include "solver/foam/units.h"

// The entry with that keyword, or null. Does not mark it.
const Entry *foam_find_exactly(const Entry *dictionary, const char *key);
// The same or, failing that, the last whose keyword is a regular expression that matches.
const Entry *foam_peek(const Entry *dictionary, const char *key);
// As foam_peek, and marks the entry.
const Entry *foam_find(const Entry *dictionary, const char *key);
// The same, with an error if there is none.
const Entry *foam_require(const Entry *dictionary, const char *key, Error *error);

// Raises the usage of `entry`, which may be null, and returns it.
const Entry *foam_mark(const Entry *entry, Usage usage);

static inline size_t foam_count_entries(const Entry *dictionary) {
    return dictionary && dictionary->is_dictionary ? dictionary->count : 0;
}

bool foam_key_matches(const Entry *entry, const char *name);
bool foam_check_pattern(const Entry *entry, Error *error);

#define foam_fail(entry, error, ...) fail_at(error, (entry)->file, (entry)->line, __VA_ARGS__)

// The text of a token, or "" beyond the last. `entry` may be null.
const char *foam_token(const Entry *entry, size_t place);
const char *foam_word_or(const Entry *dictionary, const char *key, const char *otherwise);
bool foam_switch_or(const Entry *dictionary, const char *key, bool otherwise, Error *error);

// Fails unless `entry` is one word or string.
bool foam_check_word(const Entry *entry, Error *error);

// Fails unless `entry` is `expected` in SI units, as in `dimensions [velocity];`.
bool foam_check_dimensions(const Entry *entry, Dimensions expected, Error *error);

// A scalar, converted to SI units. Units precede or follow it, and must have `dimensions`. An
// absent entry leaves `value` as it is.
bool foam_number(const Entry *entry, Dimensions dimensions, double *value, Error *error);

// One value for all faces or cells, or a list of them.
typedef struct {
    double uniform[3]; // in SI units
    const ListPlace *list;
    double list_factor; // converts the list's values to SI units
} FoamValues;

// A field, a plain value or a constant function, of `width` 1 or 3, with units as for foam_number.
// False for a null entry.
bool foam_values(const Entry *entry, int width, Dimensions dimensions, FoamValues *values,
                 Error *error);
