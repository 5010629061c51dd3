// INI files as people save them, turned into a list of entries that remember where they came from.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"

enum { INI_MAX_VALUE = 65536 }; // bytes of a line, with those that continue it

// The part of a value that stands on one line. A list of them ends with line 0.
typedef struct {
    size_t offset; // in the value
    long line, column;
} IniPiece;

typedef struct {
    char *section;    // as written
    char *key;        // as written; null for the entry of a section's heading
    char *value;      // without quotes or comment
    char *origin;     // "file:line" or "--set ARGUMENT", for messages
    char *folder;     // what a relative path starts from: empty, or ending in a slash
    IniPiece *pieces; // null unless the entry is read from a file
} IniEntry;

typedef struct {
    IniEntry *entries; // in the order written
    size_t count, capacity;
} IniFile;

// Appends the file's entries. A key may appear once in its section. Call ini_file_free either way.
bool ini_file_read(const char *path, IniFile *file, Error *error);

// Appends the entry for a command-line argument SECTION.KEY=VALUE.
bool ini_file_add_override(IniFile *file, const char *argument, Error *error);

// Appends a copy of `model` with another section, key and value.
void ini_file_add(IniFile *file, const IniEntry *model, const char *section, const char *key,
                  const char *value);

// Appends an exact copy.
void ini_file_copy(IniFile *file, const IniEntry *entry);

// Where a byte of the value stands, as in "file:line:column". Release with free().
char *ini_entry_place(const IniEntry *entry, size_t offset);

// Appends copies of the other's entries.
void ini_file_append(IniFile *file, const IniFile *other);

// The last entry for the key, in any letter case, or null.
const IniEntry *ini_file_find(const IniFile *file, const char *section, const char *key);

// The entry's value as a path from the current folder. Release with free().
char *ini_entry_path(const IniEntry *entry);

// A copy of `length` characters without the spaces and quotes around them. Release with free().
char *ini_bare_text(const char *text, size_t length);

void ini_file_free(IniFile *file);
