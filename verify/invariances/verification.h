// All the checks of a study, from its stored records alone: docs/verification.md.
#pragma once

#include "verify/baseline/baseline.h"
#include "verify/invariances/check.h"

extern const RecordKind VERIFY_RECORD;

// It must not move once it is made.
typedef struct {
    const Results *results;
    Baseline baseline; // the study's own copy
    Check *checks;     // at least one for each invariance
    size_t count, capacity;
} Verification;

// Whether `lockstep verify` made these records.
bool is_verification(const Results *results);

// Fails if the copy of the baseline is damaged. Call verification_free either way.
bool verification_make(const Results *results, Verification *verification, Error *error);
void verification_free(Verification *verification);

// Of some checks.
typedef struct {
    size_t checks, passed;
    size_t tolerated;     // of those passed
    const Check *gravest; // null if there are none
    Result result;        // its result
    const char *reason;   // and its reason
    Status status;
} Standing;

void standing_add(Standing *standing, const Check *check);

// Of the checks for any of these invariances.
Standing verification_standing(const Verification *verification, InvarianceSet invariances);

// For each problem in turn, that of each invariance and then that of all that bears on the exit
// code. Release with free().
typedef Standing ProblemStandings[INVARIANCE_COUNT + 1];
ProblemStandings *verification_by_problem(const Verification *verification);

// It leaves out what was not run and was not required.
Result standing_result(Standing standing);

// One or two sentences. Release with free().
char *verification_summary(const Verification *verification);

bool verification_write(const Verification *verification, Error *error);
