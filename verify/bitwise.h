// The bitwise check: every launch of a problem must give its reference's hashes and history.
#pragma once

#include "verify/results.h"

typedef struct {
    size_t points, with[VERDICT_COUNT];
    // The exit code that the results deserve. Unchecked points leave it at STATUS_PASSED.
    Status status;
} Tally;

// Gives every point its verdict.
Tally bitwise_check(Results *results);

const char *verdict_name(Verdict verdict);

// The rest takes launches that completed. One in two legs counts as one run.

// The first thing that differs, in words, or null. Release with free().
char *launch_difference(const LaunchResult *reference, const LaunchResult *launch);

// Why agreeing with this launch would prove nothing, or null.
const char *launch_emptiness(const LaunchResult *launch);

// Of all that launch_difference looks at.
unsigned launch_fingerprint(const LaunchResult *launch);

// Whether `other` took the same steps as the first leg of `launch`, as far as its records tell.
bool first_leg_agrees(const LaunchResult *launch, const LaunchResult *other);

// The codes are numbered so that the lowest one that is not STATUS_PASSED matters most.
Status status_graver(Status a, Status b);
