// From a partition to each rank's work and messages.
#pragma once

#include "solver/prediction/census.h"
#include "solver/prediction/workload.h"

// `owners` is [cells] parts. The mesh's hash is left empty.
Workload count_workload(const Census *census, int parts, const int *owners);
