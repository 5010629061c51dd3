// The times of single steps. Whatever interrupts a rank spoils the mean over steps, but only a few
// of the steps, so comparisons go by their quantiles.
#pragma once

#include <jansson.h>
#include <mpi.h>

#include "solver/base/timer.h"

enum { KEPT_STEPS = 1024 };

// A run of more than KEPT_STEPS keeps an even sample. Start it as zeros.
typedef struct {
    int64_t count; // of steps noted
    double before[REGION_COUNT];
    double seconds[REGION_COUNT - FIRST_KERNEL_REGION + 1][KEPT_STEPS]; // kernels, then their sum
} StepTimes;

// After each step. `timed_steps` counts this one, and is 1 if the timer was reset before it.
void step_times_note(StepTimes *times, const Timer *timer, int64_t timed_steps);

// Adds `step_quantiles` to the record and to each of its kernels. Collective.
void step_times_add_to_record(json_t *record, const StepTimes *times, MPI_Comm comm);
