// Every reader of files and of Slurm's answers, behind one call, for the fuzzer and for the tests
// of its findings.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"

// An input that stands for several files has this line between them.
#define NEXT_FILE "\f\n"

typedef struct {
    const char *name;  // also that of its folder of inputs
    const char *files; // between blanks
    bool (*read)(const char *path, Error *error);
    const char *path; // null for the first of the files
} Parser;

// Ends with one that has no name.
extern const Parser PARSERS[];

// Writes the files into the current folder, and reads them. MPI must have started.
bool parse_input(const Parser *parser, const char *bytes, size_t size, Error *error);
