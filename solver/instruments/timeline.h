// When each rank entered each region, written in the JSON trace format that Perfetto opens.
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "solver/base/error.h"
#include "solver/base/timer.h"

typedef struct Timeline Timeline;

// How many entries a rank keeps, so that neither its memory nor the file grows without bound.
size_t timeline_capacity(int ranks);

// Collective. Keeps the first `capacity` entries, and counts the rest.
Timeline *timeline_create(MPI_Comm comm, size_t capacity);
// `seconds` is from wall_seconds(). A range ends at the next entry.
void timeline_enter(Timeline *timeline, Region region, double seconds);
// Collective. Rank 0 writes every rank's ranges, on its own clock.
bool timeline_write(Timeline *timeline, const char *folder, Error *error);
void timeline_free(Timeline *timeline);
