// The part of run.json that says what a run took, in either solver. All calls are collective, and
// only rank 0's record is complete.
#pragma once

#include "solver/instruments/instruments.h"

static inline void set_count(json_t *record, const char *key, int64_t count) {
    json_object_set_new(record, key, json_integer(count));
}

static inline void set_real(json_t *record, const char *key, double value) {
    json_object_set_new(record, key, json_real(value));
}

// Set-up, steps and memory. `kernels` has a bit for each Region that the solver times.
void timings_add_to_record(json_t *record, MPI_Comm comm, const Timer *timer,
                           const Instruments *instruments, unsigned kernels, int64_t timed_steps);

// Of this process so far, with all its threads.
double cpu_seconds(void);

// `marching` is the part of this rank's CPU time that its steps took.
void timings_add_cpu_time(json_t *record, MPI_Comm comm, double marching);
