// A machine profile: how ranks are started, and what a node holds.
#pragma once

#include "bench/machine/cores.h"
#include "bench/machine/setup.h"
#include "bench/placement/node.h"
#include "verify/system/words.h"

typedef enum { SCHEDULER_NONE, SCHEDULER_SLURM } Scheduler;

// Limits are 0 where there is none.
typedef struct {
    char *account, *partition, *qos;
    char *options, *modules;     // words between spaces
    int max_jobs;                // of this user in the partition, waiting or running
    int max_total_jobs;          // the same, over all partitions
    char *single_job_partitions; // names, separated by spaces, for which max_jobs is 1
    double max_time, time; // seconds: a job's limit, and what to ask for in place of the estimate
    double poll;           // the longest pause between two questions to Slurm
    bool inside;           // this process is within an allocation
} SlurmSettings;

typedef struct {
    char *name;
    struct {
        Scheduler scheduler;
        int max_nodes; // 0 for no limit
        // Words between spaces, in which {ranks} and the like are replaced. One of the last three
        // follows the first two.
        char *command, *options, *planned, *bound, *unbound;
    } launcher;
    SlurmSettings slurm;
    Cores cores;        // of one node, less those withheld
    bool cores_guessed; // neither the profile nor Slurm has told, so the count is this machine's
    // Sizes in bytes and rates in bytes a second; 0 where the profile does not say.
    struct {
        int gpus;    // that the profile lists
        int sockets; // as Slurm counts them, or 1
        char *gpu_architecture;
        double memory, memory_bandwidth;  // of the node
        double gpu_memory, gpu_bandwidth; // of each GPU
    } node;
    struct {
        double latency;   // seconds
        double bandwidth; // into or out of one node
    } network;
    NodeSpec spec;
    Node layout;     // loaded from `spec`
    bool has_layout; // it describes what the ranks get, and not a login node or part of a node
    // The section of each entry is its scope: empty, "cpu", "gpu", "wide", "unbound" or a variant.
    IniFile variables;
    Words environment; // NAME=VALUE of those with the empty scope
    Words preamble;    // lines of shell that start each job
} Machine;

// `profile` is a file, a shipped name, or null for "local". Asks nothing of Slurm: see
// slurm_survey. Call machine_free either way.
bool machine_read(const char *profile, Machine *machine, Error *error);
void machine_free(Machine *machine);

// Whether ranks may run on other hardware than this process does.
bool machine_is_remote(const Machine *machine);

// Whether launches go through the queue.
bool machine_submits(const Machine *machine);

// Replaces `all` and `auto` by numbers.
void machine_fill_setup(const Machine *machine, Setup *setup);
