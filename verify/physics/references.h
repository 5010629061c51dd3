// Other people's results, from the folder that the user points to.
#pragma once

#include "verify/physics/trial.h"

typedef struct {
    const char *subfolder, *file;
    const char *source;
    size_t width;       // columns that it must have
    double first, last; // the range that the first of them must cover
} ReferenceFile;

// The folder that holds the file: the user's own, or the subfolder within it or beside it. null if
// none does. Release with free().
char *reference_find(const Trial *trial, const char *subfolder, const char *file);

// Sorted by the first column; empty if the file is not there. A damaged one is bad input.
Columns reference_read(Trial *trial, const ReferenceFile *reference);

// Says whether the check goes by the file, or by the few values that it quotes from it.
void reference_note(Trial *trial, const ReferenceFile *reference, bool from_file);
