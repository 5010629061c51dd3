// The configurations that check an invariance: each differs from the reference, or from one listed
// before it, in that one respect.
#pragma once

#include "bench/machine/machine.h"
#include "solver/case/case.h"

typedef struct {
    Invariance invariance;
    Setup setup;                 // without its strings; it runs in the reference's build
    bool of_second_build;        // in place of that
    const char *const *settings; // overrides SECTION.KEY=VALUE, then null; or null
    bool spare;                  // dropped in silence if it cannot run
    const char *impossible;      // why there is no such configuration, or null
} Variation;

enum { MOST_VARIATIONS = 24 };

typedef struct {
    Variation items[MOST_VARIATIONS];
    size_t count;
} Variations;

// For all invariances but rerun and baseline, which need no other configuration.
Variations variations_list(const Machine *machine, const Setup *reference, const Case *settings);

// The folder of the other compiler's build: gcc/ within this one or, for that, the one around it.
// null if there is none, with the reason in `error`. Release with free().
char *second_build_find(Error *error);

// The step after which a launch in two legs restarts.
int64_t restart_step(const Case *settings);
