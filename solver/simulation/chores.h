// The work between steps, which seconds_per_step leaves out: how often it was done, and its time.
#pragma once

#include <jansson.h>
#include <mpi.h>
#include <stdint.h>

typedef enum {
    CHORE_HISTORY, // the integrals and forces of a row, or of the residual alone
    CHORE_PROBES,
    CHORE_FIELDS,
    CHORE_CHECKPOINT,
    CHORE_RESTART,
    CHORES
} Chore;

typedef struct {
    int64_t count[CHORES];
    double seconds[CHORES];
} Chores;

// `started` is from wall_seconds. Call the first for all but the last part of a chore.
void chore_pause(Chores *chores, Chore chore, double started);
void chore_finish(Chores *chores, Chore chore, double started);

// Collective. Those that were done, with the slowest rank's time.
json_t *chores_json(const Chores *chores, MPI_Comm comm);
