// The atomic file writer. A file is written under a temporary name, flushed to the disk and then
// renamed, so a kill, a full disk or a power failure leaves either the old or the new version.
#pragma once

#include <stdio.h>

#include "solver/base/error.h"

#define PARTIAL_SUFFIX ".partial"

typedef struct {
    FILE *stream; // a library may write to `partial_path` instead
    char *path, *partial_path;
    bool is_recorded; // in the manifest of its directory
} NewFile;

// Starts a file in an output directory. It replaces only a file that Lockstep owns: see
// prepare_output_path. On success, write to `file->stream` and call new_file_finish.
bool new_file_start(const char *folder, const char *name, NewFile *file, Error *error);

// Starts a file that no manifest records. It replaces any file at `path`.
bool new_file_start_unrecorded(const char *path, NewFile *file, Error *error);

// Both release `file`.
bool new_file_finish(NewFile *file, Error *error);
void new_file_discard(NewFile *file);

// Flushes the file or directory `source`, renames it, and flushes the destination's directory.
bool rename_durably(const char *source, const char *destination, Error *error);

// Flushes the entries of the directory `path` and of all directories below it.
bool flush_directory_tree(const char *path, Error *error);

// Sets `error` from errno, and returns false.
bool fail_to_write_file(const char *path, Error *error);
