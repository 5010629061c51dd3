// The batch jobs of an output folder. Each has a record there from before it is submitted, so that
// no kill at any moment leaves a job that the next command does not know of.
#pragma once

#include "bench/slurm/queue.h"
#include "bench/slurm/script.h"

#define JOBS_FOLDER "slurm-jobs"

typedef struct {
    char *folder;   // with job.json, job.sh and job.log
    json_t *record; // name, id, seconds, launches, and once it has ended its state
} Job;

// Those that are not known to have ended.
typedef struct {
    const char *folder; // the output folder
    Job *items;
    size_t count, capacity;
    long last_number;
} Jobs;

Jobs jobs_read(const char *folder);
void jobs_free(Jobs *jobs);

// Their launches, as the keys of a new object.
json_t *jobs_open_launches(const char *folder);

size_t job_launch_count(const Job *job);

// Release with free().
char *job_launch_folder(const Jobs *jobs, const Job *job, size_t launch);

// Adds the job to `jobs` unless Slurm refuses it.
bool jobs_submit(Jobs *jobs, const Machine *machine, const Pack *pack, Error *error);

// If the job has ended, notes how, gives that as the cause of its unfinished launches, and returns
// true.
bool job_settle(const Jobs *jobs, Job *job, const QueueView *view);

// Forgets a job that has been settled.
void jobs_drop(Jobs *jobs, size_t index);

// Cancels them all, and waits until they have ended.
bool jobs_cancel(Jobs *jobs, Error *error);

// Settles the jobs that ended while nobody waited. Others are an error unless `may_remain`.
bool jobs_catch_up(const char *folder, bool may_remain, Error *error);

// Jobs that wait or run are an error. With `force` they are cancelled.
bool jobs_clear(const char *folder, bool force, Error *error);
