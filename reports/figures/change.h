// A ratio of times, drawn as a change in percent.
#pragma once

#include "reports/analysis/row.h"
#include "reports/page/chart.h"

// `row` has `ratio`, `low` and `high`, or is null.
static inline Sample change_sample(const json_t *row) {
    return (Sample){.y = 100 * (number_or_nan(row, "ratio") - 1),
                    .low = 100 * (number_or_nan(row, "low") - 1),
                    .high = 100 * (number_or_nan(row, "high") - 1)};
}
