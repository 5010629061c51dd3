// Paths and directories. Functions that take a directory and a name join them with a slash.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"

bool file_exists(const char *folder, const char *name);

// Removes a file, or a directory tree whoever wrote it; a missing path is no error. This is for
// temporary directories. In an output directory, use remove_owned_files.
bool file_remove(const char *folder, const char *name, Error *error);

// The path from the root, whether or not anything is there. Release with free().
char *path_absolute(const char *path);

// Whether folder/name is the file `path`, or a directory above it.
bool folder_holds(const char *folder, const char *name, const char *path);

// Creates the directory and any missing parents.
bool folder_make(const char *path, Error *error);

// Whether `path` is relative, not empty, and has no component "..".
bool is_contained_path(const char *path);

// Whether the path is a directory, or a symbolic link to one.
bool is_directory(const char *path);
bool is_symbolic_link(const char *path);

// The parent directory and the last component of a path, which share one allocation.
typedef struct {
    char *directory; // release with free()
    const char *name;
} SplitPath;

SplitPath split_path(const char *path);

typedef struct {
    char **names; // sorted, without "." and ".."
    size_t count;
} DirectoryListing;

// The listing is empty if the directory cannot be read.
DirectoryListing list_directory(const char *directory);
void free_directory_listing(DirectoryListing *listing);
