// One comparison of two launches, as evidence for named invariances.
#pragma once

#include "verify/invariances/names.h"
#include "verify/results.h"

#define MISMATCHES_FOLDER "mismatches"

// By rising gravity.
typedef enum {
    RESULT_PASSED,
    RESULT_NO_BASELINE,
    RESULT_NOT_RUN,
    RESULT_FAILED,
    RESULT_DIFFERS,
} Result;

const char *result_name(Result result);

// A launch and what it belongs to. All null where there is nothing to compare.
typedef struct {
    const Results *results;
    const ProblemResult *problem;
    const PointResult *point;
    const LaunchResult *launch;
} Side;

typedef struct {
    InvarianceSet invariances;    // in which the two sides differ
    const ProblemResult *problem; // null if it speaks of the whole study
    Side expected, found;
    Result result;
    Status status; // STATUS_PASSED also for what was not run and was not required
    char *reason;  // may be null for a pass
    // If the bits differ: the search's folder, from the study's, and what it found, if it has run.
    char *search;
    json_t *finding;
    double tolerance; // 0 demands equal bits
} Check;

// Compares the two sides, and fills in the rest.
void check_judge(Check *check);

// Sets the result and the exit code that goes with it. Takes ownership of `reason`.
void check_set(Check *check, Result result, char *reason);

// Such as "aos-cpu, 2 ranks x 1 thread, repeat 2". Release these with free().
char *side_describe(const Check *check, const Side *side);
// The problem, and the one side against the other.
char *check_describe(const Check *check);

void check_free(Check *check);
