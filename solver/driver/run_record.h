// What run.json has in common for both solvers. All calls are collective.
#pragma once

#include "solver/case/case.h"
#include "solver/domain/domain.h"

typedef enum {
    STOP_NOT_YET, // in a record: an error ended the run
    STOP_STEPS,
    STOP_END,
    STOP_RESIDUAL,
    STOP_WALL_LIMIT,
    STOP_SIGNAL,
    STOP_STALLED,
} StopReason;

// What ran, and how it ended.
json_t *record_start(const Case *settings, const Domain *domain, int64_t steps, StopReason reason,
                     const Error *error);
void set_hash(json_t *record, const char *key, Hash hash);

// Releases `record`. False if that fails, or if `error` was set before.
bool record_write(MPI_Comm comm, json_t *record, const char *folder, Error *error);
