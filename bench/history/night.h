// One run of scripts/nightly, boiled down to a record that outlasts its launches.
#pragma once

#include "bench/compare/judge.h"

typedef struct {
    Criteria criteria;
    const char *templates;
} NightOptions;

// The night's record, which docs/nightly.md describes. If there is none yet it is made from what
// the script left in `folder`, and stored unless the script may still be at work: that is, unless
// the night is the last and has not ended. null on error.
json_t *night_read(const char *folder, bool last, const NightOptions *options, Error *error);
