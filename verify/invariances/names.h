// What must not change a bit, by name.
#pragma once

#include <jansson.h>

typedef enum {
    INVARIANCE_RERUN,
    INVARIANCE_LAYOUT,
    INVARIANCE_GPU,
    INVARIANCE_EMULATED,
    INVARIANCE_RANKS,
    INVARIANCE_THREADS,
    INVARIANCE_PARTITION,
    INVARIANCE_COMPILER,
    INVARIANCE_RESTART,
    INVARIANCE_INSTRUMENTS,
    INVARIANCE_BASELINE,
    INVARIANCE_COUNT,
} Invariance;

typedef unsigned InvarianceSet; // a bit for each

static inline InvarianceSet set_of(Invariance invariance) {
    return 1U << invariance;
}

static inline bool set_has(InvarianceSet set, Invariance invariance) {
    return set & set_of(invariance);
}

enum {
    ALL_INVARIANCES = (1 << INVARIANCE_COUNT) - 1,
    // These need a device or a build that an installation may lack. Unless they are required, that
    // leaves the exit code alone.
    OPTIONAL_INVARIANCES =
        1 << INVARIANCE_GPU | 1 << INVARIANCE_EMULATED | 1 << INVARIANCE_COMPILER,
};

static inline bool invariance_must_run(Invariance invariance, InvarianceSet required) {
    return set_has(required, invariance) || !set_has(OPTIONAL_INVARIANCES, invariance);
}

// null after the last.
const char *invariance_name(size_t invariance);
const char *invariance_meaning(Invariance invariance);

// As a list of names, and back.
json_t *invariances_to_json(InvarianceSet set);
InvarianceSet invariances_from_json(const json_t *names);
