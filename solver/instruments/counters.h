// PAPI events by region and by OpenMP thread. Call these outside parallel regions.
#pragma once

#include <jansson.h>
#include <mpi.h>

#include "solver/base/timer.h"

typedef struct Counters Counters;

// Collective. `names` has spaces or commas between events; null comes back if it has none. An event
// that some thread of some rank cannot count is kept, with the reason.
Counters *counters_create(MPI_Comm comm, const char *names);
// Gives `region` what each thread has counted since the last call.
void counters_charge(Counters *counters, Region region);
void counters_reset(Counters *counters);
// Collective. {EVENT: {per_step, per_thread} or {unavailable}}, complete on rank 0.
json_t *counters_json(const Counters *counters, Region region, double steps);
void counters_free(Counters *counters);
