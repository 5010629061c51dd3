// The state of reading one OpenFOAM case. Readers record a refusal and continue, so that one run
// reports all unsupported input. What no reader has marked is checked last, in unread.c.
#pragma once

#include "solver/base/refusals.h"
#include "solver/case/ini_file.h"
#include "solver/case/steady.h"

#define FOAM_CONTROL_FILE "system/controlDict"

enum { MAX_DICTIONARY_COUNT = 32 };

typedef struct {
    Steady *steady;
    FoamFiles *files;  // those of `steady`
    IniFile *settings; // receives the values that have a key in a case file
    RefusalList refusals;
    Error error; // of the latest call into solver/foam; import_check clears it

    bool is_foundation;  // the dialect of openfoam.org, else that of openfoam.com
    int version;         // as in 14 or 2412, from the banner of controlDict; 0 if unknown
    bool is_simple_foam; // the application solves for a steady state whatever ddtSchemes says
    const char *start_directory; // relative to the case; null if it is missing
    const char *mesh_directory;  // the path of the polyMesh in use; null if it is missing
    const Entry *controls;
    const Entry *ras; // null for laminar flow
    bool has_force_coefficients;
    bool has_syntax_error; // a file could not be parsed

    // The parsed files. Each name is relative to the case, with 0 for the start time.
    struct {
        const char *name;
        const Entry *root;
    } dictionaries[MAX_DICTIONARY_COUNT];
    int dictionary_count;
} FoamImport;

// Moves a pending error to the refusals. Returns `succeeded`.
bool import_check(FoamImport *import, bool succeeded);

// Refuses `entry`, with all its nested entries.
#define import_refuse(import, entry, ...)                                                          \
    refusals_add(&(import)->refusals, foam_mark(entry, USAGE_READ_WHOLE)->file, (entry)->line,     \
                 __VA_ARGS__)

// Whether `directory`/`name` is a file, perhaps gzipped.
bool import_has_file(const char *directory, const char *name);
void import_mark_file_read(FoamImport *import, const char *directory, const char *name);
// `name` is relative to the case. Returns null after a refusal.
const Entry *import_read_file(FoamImport *import, const char *name);
// The same for a file whose effect is in import->settings, which the checksum does not repeat.
const Entry *import_read_settings_file(FoamImport *import, const char *name);
// Adds a parsed file to those that are checked for unread entries.
void import_register_dictionary(FoamImport *import, const char *name, const Entry *root);

// All of these accept a null `dictionary` or `entry`, and refuse a malformed value.
const Entry *import_require(FoamImport *import, const Entry *dictionary, const char *key);
// Returns `entry` if it is a dictionary, else null.
const Entry *import_get_dictionary(FoamImport *import, const Entry *entry);
// Returns `fallback` for a null or malformed entry.
const char *import_get_word(FoamImport *import, const Entry *entry, const char *fallback);
bool import_get_switch(FoamImport *import, const Entry *dictionary, const char *key, bool fallback);
// These return true if they have set `value`.
bool import_read_number(FoamImport *import, const Entry *entry, Dimensions dimensions,
                        double *value);
bool import_read_positive(FoamImport *import, const Entry *entry, Dimensions dimensions,
                          double *value);
bool import_read_vector(FoamImport *import, const Entry *entry, Dimensions dimensions,
                        Vector3 *value);
// These refuse the entry `key` if it is present with another value. `expected` is space-separated.
void import_expect_word(FoamImport *import, const Entry *dictionary, const char *key,
                        const char *expected);
void import_expect_switch(FoamImport *import, const Entry *dictionary, const char *key,
                          bool expected);

// Whether `name` matches one of the space-separated fnmatch patterns.
bool import_matches_any(const char *patterns, const char *name);

// `source` gives the setting its file and line.
void import_add_setting(FoamImport *import, const Entry *source, const char *section,
                        const char *key, const char *value);
// `values` is [count], and `count` is 1 or 3.
void import_add_numbers(FoamImport *import, const Entry *source, const char *section,
                        const char *key, int count, const double *values);

// The readers, in the order in which they are called.
void import_read_controls(FoamImport *import);
void import_read_patches(FoamImport *import);
void import_read_physics(FoamImport *import);
void import_read_functions(FoamImport *import);
// These need steady->model.
void import_read_coefficients(FoamImport *import);
void import_read_pressure_reference(FoamImport *import);
void import_read_schemes(FoamImport *import);
void import_read_field(FoamImport *import, int quantity);
void import_refuse_unread(FoamImport *import);

// For a wall function of `quantity`; that of nut must have been read.
void import_read_wall_function(FoamImport *import, SteadyPatch *patch, int quantity);
// Whether the file defines function objects.
bool import_is_function_file(const char *path);
