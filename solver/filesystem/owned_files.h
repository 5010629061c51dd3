// Creates and removes files inside an output directory. Only a file that the manifest records, and
// whose content is unchanged, is ever replaced or removed. Symbolic links are not followed.
#pragma once

#include <stdio.h>

#include "solver/base/error.h"
#include "solver/filesystem/manifest.h"

#define MODIFIED_SUFFIX ".modified"

// See manifest_get_state.
FileState get_path_state(const char *path);

// Afterwards `path` is absent or owned. A modified file is renamed to NAME.modified, and a foreign
// one is an error.
bool prepare_output_path(const char *path, Error *error);

// Sets the error for a foreign file at an output path, and returns false.
bool reject_foreign_file(const char *path, Error *error);

// Creates a file that grows in place, such as a log, and writes `header`, by which the file is
// identified until seal_owned_file. Returns null on failure.
FILE *open_owned_stream(const char *path, const char *header, Error *error);

// The same, for a file that another process will write.
bool create_owned_file(const char *path, const char *header, Error *error);

// Records the final content of such a file. If that fails, the earlier entry stays valid.
void seal_owned_file(const char *path);

// Creates and records each component of `relative_path` below the existing directory `parent`.
bool create_owned_directory(const char *parent, const char *relative_path, Error *error);

// Creates an empty directory for another program's files, which are all owned until
// seal_scratch_directory records them one by one.
bool create_scratch_directory(const char *path, Error *error);
void seal_scratch_directory(const char *path);

// Removes parent/name if it is owned; for a directory, the owned files below it and the directories
// that become empty. Modified files are renamed to NAME.modified, and foreign ones stay.
bool remove_owned_files(const char *parent, const char *name, Error *error);

// The same for everything inside the directory `path`, which stays.
bool clear_owned_directory(const char *path, Error *error);

// The same for one entry of a manifest that has been read, keeping the files in `spared_paths`, a
// null-terminated list that may itself be null.
bool remove_manifest_entry(const Manifest *manifest, const char *name,
                           const char *const *spared_paths, Error *error);

// Whether `path` is, or is inside, one of `spared_paths`.
bool is_spared_path(const char *path, const char *const *spared_paths);

// Renames `source` if it is an owned file, and updates the manifests of both directories. If it is
// not, this acts as remove_owned_files.
bool move_owned_file(const char *source, const char *destination, Error *error);

// Copies a file or a directory tree, following symbolic links in `source`. An existing file with
// identical content is left as it is.
bool copy_to_owned_files(const char *source, const char *destination, Error *error);

// Fails if that copy would meet a foreign file.
bool check_copy_destination(const char *source, const char *destination, Error *error);
