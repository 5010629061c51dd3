// What a study's section asks of its GPU runs. reports/study/acceptance.c judges them.
#pragma once

#include <stddef.h>

typedef enum {
    CRITERIA_NONE,
    CRITERIA_BITS,
    CRITERIA_SCHEMES,
    CRITERIA_SHARING,
    CRITERIA_SPEED,
    CRITERIA_LAUNCHES,
    CRITERIA_COUNT
} GpuCriteria;

// null after the last.
static inline const char *criteria_name(size_t criteria) {
    static const char *const NAMES[CRITERIA_COUNT] = {"none",    "bits",  "schemes",
                                                      "sharing", "speed", "launches"};
    return criteria < CRITERIA_COUNT ? NAMES[criteria] : nullptr;
}
