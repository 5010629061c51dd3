// Tables of keys. A row says how a key is spelled, read, checked and stored in a structure.
#pragma once

#include <stdint.h>

#include "solver/case/ini_file.h"
#include "solver/case/nearest.h"

typedef struct Key Key;

typedef struct {
    // Stores the entry's value in `field`, or returns false if it is not of this type or range.
    bool (*parse)(const Key *key, const IniEntry *entry, void *field);
    // The text that parses back to `field`, and what a value must look like. Release with free().
    char *(*format)(const Key *key, const void *field);
    char *(*describe)(const Key *key);
    bool has_fractions; // so "1,5" may be a decimal comma
} KeyType;

struct Key {
    const char *name; // "section.key"
    const KeyType *type;
    size_t offset;       // of the field
    const char *initial; // the default, as text; null for a row that only names a section
    const char *help;
    double least, most;                  // of a number
    bool excludes_limits;                // of a real number
    const char *(*choice)(size_t index); // the name of each value of a choice, then null
};

typedef struct {
    const Key *rows;
    size_t count;
} KeyTable;

extern const KeyType KEY_INT;          // int
extern const KeyType KEY_COUNT;        // int64_t
extern const KeyType KEY_COUNT_LIMIT;  // int64_t; "none" is INT64_MAX
extern const KeyType KEY_THREE_COUNTS; // int64_t[3]; "none" is zeros
extern const KeyType KEY_REAL;         // double; may end in "pi"
extern const KeyType KEY_REAL_LIMIT;   // double; "none" is infinity
extern const KeyType KEY_REAL_AUTO;    // double; "auto" is 0, which the range must leave out
extern const KeyType KEY_TOLERANCE;    // double; "auto" is 0 and "none" is infinity
extern const KeyType KEY_THREE_REALS;  // double[3]
extern const KeyType KEY_CHOICE;       // an enumeration
extern const KeyType KEY_AXES;         // bool[3]
extern const KeyType KEY_TEXT;         // char *, owned
extern const KeyType KEY_PATH;         // char *, owned; "none" or nothing is null

// Defines `function` as the Key.choice of the names that follow.
#define KEY_CHOICES(function, ...)                                                                 \
    static const char *function(size_t index) {                                                    \
        static const char *const names[] = {__VA_ARGS__};                                          \
        return index < sizeof names / sizeof *names ? names[index] : nullptr;                      \
    }

// Parses the entry's value into the key's field of `target`.
bool key_store(const Key *key, const IniEntry *entry, void *target, Error *error);
char *key_format(const Key *key, const void *target);

// The row called `name` in any letter case, or null.
const Key *keys_find(KeyTable table, const char *name);

void keys_offer(KeyTable table, Nearest *nearest);

// Sets every field of a zeroed `target` to its default.
void keys_store_defaults(KeyTable table, void *target);

// Stores a key, or checks a heading. An unknown one is an error that suggests the nearest.
bool keys_store(KeyTable table, const IniEntry *entry, void *target, Error *error);

// Frees the fields that own memory.
void keys_release(KeyTable table, void *target);
