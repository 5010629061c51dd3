// Reads text files, and includes the functions that write files and directories.
#pragma once

#include "solver/filesystem/new_file.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

// The file's text, or null if it cannot be read. Release with free().
char *file_read(const char *folder, const char *name);

// Passes each line from `offset` on to `take`, without its ending, and moves `offset` past it. If
// the file is `growing`, a last line without an ending is left for later.
void file_read_on(const char *path, long *offset, bool growing,
                  void (*take)(void *reader, char *line), void *reader);
