// Makes a study's results the next version of a baseline.
#pragma once

#include "solver/base/error.h"

typedef struct {
    const char *study_folder, *store;
    const char *by, *reason; // `by` may be null, for the user's login name
    bool force;              // also if the runs disagree among themselves, or some did not run
} Acceptance;

// Prints what it did, and what it could not keep.
bool baseline_accept(const Acceptance *acceptance, Error *error);
