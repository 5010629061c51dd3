// What was built, how, and where it ran.
#pragma once

#include <jansson.h>

#include "solver/driver/run.h"

// New objects, as run.json has them under `provenance` and `device`.
json_t *provenance_json(void);
json_t *device_json(void);

// For `lockstep doctor`: MPI's name, and whether it takes `nvidia` and `amd` GPUs' memory.
json_t *mpi_json(void);

// What it takes to start this run again; null if some of it is not UTF-8.
json_t *invocation_json(const char *case_path, const RunOptions *options);
