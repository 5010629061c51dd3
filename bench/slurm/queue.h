// Slurm's own commands. Jobs go by their names, which are unique, and known before they are
// submitted.
#pragma once

#include <jansson.h>

#include "solver/base/error.h"

// `command` has words between spaces, and `last` is one more word or null. Returns the answer, or
// null with Slurm's complaint in `error`. Release with free().
char *slurm_ask(const char *command, const char *last, Error *error);

typedef struct {
    json_t *jobs;     // {name: {id, state, reason}}, with those that ended in the last minutes
    int active;       // all jobs of this user that wait or run in the partition
    int total_active; // the same, in all partitions
} QueueView;

// `partition` is empty for all. Release `view->jobs` with json_decref.
bool queue_look(const char *partition, QueueView *view, Error *error);
// The same from squeue's answer, which it cuts up.
QueueView queue_read(char *answer, const char *partition);

// A state that is not known here counts as not ended: squeue forgets the job once it has.
bool state_has_ended(const char *state);

// Returns the job's id, or null. Release with free().
char *queue_submit(const char *name, const char *script, const char *log, Error *error);

// Whether that failure only says that the queue is full for now.
bool queue_is_full(const Error *error);

// With null for `signal` the job is cancelled; otherwise its steps get that signal.
bool queue_signal(const char *name, const char *signal, Error *error);

// How a job ended that squeue has forgotten, or null at a site without accounting. Release with
// free().
char *queue_history(const char *id);
