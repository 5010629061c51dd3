// One thread's PAPI events. Only that thread may use its set. Functions that can fail return null,
// or the cause. Starts no MPI.
#pragma once

typedef struct {
    int handle;
    int count; // events that were added
} EventSet;

// On the main thread, before any other call. If it fails, make no others.
const char *event_library_start(void);
void event_library_stop(void);

const char *event_set_create(EventSet *set);
// Takes the event only if it can be counted along with the others, and leaves the set usable.
const char *event_set_add(EventSet *set, const char *name);
const char *event_set_start(EventSet *set);
// `values` is [count], since the start.
const char *event_set_read(const EventSet *set, long long *values);
void event_set_free(EventSet *set);
