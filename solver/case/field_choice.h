// What output.fields = auto stands for.
#pragma once

#include <math.h>

#include "solver/case/case.h"

// Never returns FIELDS_AUTO.
static inline FieldChoice case_resolve_fields(const OutputSettings *settings, bool has_boundary) {
    bool is_implied =
        has_boundary || settings->fields_every > 0 || isfinite(settings->fields_interval) ||
        settings->average_from_step != INT64_MAX || isfinite(settings->average_from_time);
    return settings->fields != FIELDS_AUTO ? settings->fields
           : is_implied                    ? FIELDS_ALL
                                           : FIELDS_NONE;
}
