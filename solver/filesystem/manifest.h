// The record of the files that Lockstep wrote in one directory: see docs/files.md. It is a journal
// with one line per event. Its names are only compared with directory entries and never opened, so
// a damaged manifest cannot refer to anything outside its directory.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "solver/base/error.h"

#define MANIFEST_FILE ".lockstep-manifest"

typedef enum {
    ENTRY_FILE,      // complete; identified by its size and checksum
    ENTRY_OPEN,      // still growing; identified by the size and checksum of its first bytes
    ENTRY_DIRECTORY, // has a manifest of its own
    ENTRY_SCRATCH,   // a directory that is being filled; all its content is owned
    ENTRY_REMOVED,
    ENTRY_KIND_COUNT,
} EntryKind;

typedef struct {
    char *name;
    EntryKind kind;
    int64_t size; // bytes
    uint64_t checksum;
    size_t line_index;
} ManifestEntry;

typedef struct {
    const char *directory;
    ManifestEntry *entries; // sorted by name, then by line_index
    size_t count;
} Manifest;

typedef enum {
    FILE_ABSENT,
    FILE_OWNED,    // recorded, and unchanged since
    FILE_MODIFIED, // recorded, but edited or replaced since
    FILE_FOREIGN,  // not recorded
} FileState;

// A missing manifest has no entries, and malformed lines are skipped. `directory` is borrowed.
Manifest manifest_read(const char *directory);
void manifest_free(Manifest *manifest);

// The latest entry for `name`; null if there is none, or if it records a removal.
const ManifestEntry *manifest_find_entry(const Manifest *manifest, const char *name);

// Symbolic links are not followed, and are never FILE_OWNED.
FileState manifest_get_state(const Manifest *manifest, const char *name);

// Records `path` in the manifest of its directory, with the size and checksum that the file
// `content_path` has now. If `content_path` is null, the size is 0.
bool manifest_add_entry(const char *path, EntryKind kind, const char *content_path, Error *error);

// Rewrites the manifest without obsolete lines, if they are the majority. Errors are ignored.
void manifest_compact(const Manifest *manifest);
