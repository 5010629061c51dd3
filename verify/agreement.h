// The coupled solver's preconditioner follows the partition, so its bits do too. Across partitions
// its converged answers are compared within a tolerance.
#pragma once

#include "verify/results.h"

#define UNCONVERGED_PARTITIONS "on another partition, only converged answers can be compared"

static inline const json_t *coupled_part(const json_t *run) {
    return json_object_get(run, "coupled");
}

bool launches_agree_by_tolerance(const LaunchResult *a, const LaunchResult *b);

// For two such launches. The result is VERDICT_CLOSE, VERDICT_UNCHECKED or VERDICT_DIFFERS. Release
// `reason` with free().
Verdict agreement_judge(const LaunchResult *reference, const LaunchResult *launch, char **reason);
