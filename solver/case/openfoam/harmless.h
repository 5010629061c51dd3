// The input that Lockstep accepts without applying it, because it cannot affect the solution.
// docs/openfoam.md gives the reason for each row, and a test keeps the two equal.
#pragma once

// Both members are space-separated fnmatch patterns. Files are relative to the case, with 0 for the
// start time and constant/polyMesh for the mesh in use.
typedef struct {
    const char *files;
    const char *entries; // keywords joined by '/'; null for the files as a whole
} HarmlessInput;

// Ends with a row whose `files` is null.
extern const HarmlessInput FOAM_HARMLESS_INPUT[];

// `entry_path` is null for the file as a whole; a pattern without a '/' then matches its base name.
bool foam_is_harmless(const char *file, const char *entry_path);
