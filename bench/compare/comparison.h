// Two sets of timings, matched configuration by configuration and judged.
#pragma once

#include "bench/compare/judge.h"
#include "bench/compare/timings.h"

typedef struct {
    const char *name;
    const Timings *timings;
    const char *build; // the only one to take, or null for all
} Contender;

// Findings that the caller accepts. They remain warnings, and leave the verdict to the timings.
typedef struct {
    bool incomplete; // unmatched configurations, launches without a time, unchecked bits
    bool different_bits;
} Allowances;

// The content of comparison.json, which docs/comparing.md describes. null if the sides have no
// configuration in common.
json_t *comparison_make(Contender a, Contender b, Criteria criteria, Allowances allowances,
                        Error *error);

// The exit code that it deserves.
Status comparison_status(const json_t *comparison);
