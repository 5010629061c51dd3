// The launches that a sweep has yet to make, in order.
#pragma once

#include "bench/launch/launch.h"
#include "bench/sweep/sweep.h"

typedef struct {
    Launch *launches;
    size_t count, capacity;
    size_t completed; // left out
    json_t *outsides; // what Launch.outside refers to, by the key of the point
} Schedule;

// With `afresh`, stored results are ignored.
Schedule schedule_make(const Sweep *sweep, bool afresh);
void schedule_free(Schedule *schedule);

// Writes the input files of the outside programs in the schedule.
bool schedule_write_inputs(const Sweep *sweep, const Schedule *schedule, Error *error);
