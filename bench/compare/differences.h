// What sets two configurations apart, besides their speed.
#pragma once

#include "bench/compare/timings.h"
#include "verify/results.h"

// Whether both have a launch, and the keys that both of those know have the same values.
bool pose_one_problem(const Configuration *a, const Configuration *b);

// The gravest verdict of all their launches against the first of `a`, by the state after each step.
Verdict compare_states(const Configuration *a, const Configuration *b);

// Whether neither's launches all came before the other's.
bool took_turns(const Configuration *a, const Configuration *b);

// Adds a sentence for each difference of machine, build or settings, and each other cause for care,
// unless `warnings` has it.
void differences_list(const Configuration *a, const Configuration *b, Words *warnings);
