// One way to run a problem: everything that may change its speed and must not change its answer.
#pragma once

#include "solver/case/keys.h"
#include "verify/gpu_criteria.h"
#include "verify/invariances/names.h"
#include "verify/results.h"

typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_EMULATED } DeviceWish;
typedef enum { SAMPLE_ALL, SAMPLE_PAIRWISE } Sampling;

enum { ALL_CORES = 0, ONE_FOR_EACH_DOMAIN = -1 };

typedef struct {
    unsigned variant; // see variant_name
    int nodes;
    // Ranks on each node, and threads of each: or one of the codes above, until machine_fill_setup.
    int ranks, threads;
    DeviceWish device;
    char *build;    // another build's folder, or null for this one
    char *baseline; // the name of an outside program to time as well, or null
    int repeats;
    double time_limit; // seconds for one launch; 0 for none
    // On each node, of a run that writes the checkpoint to restart from; 0 for a run in one piece.
    int first_leg_ranks;
    // Of the study's section.
    InvarianceSet invariances, required;
    char *second_build;   // for the compiler invariance; null to look for one
    double tolerance;     // for another build or a baseline; 0 for equal bits
    GpuCriteria criteria; // for its GPU variants
    Sampling sample;
    Scaling scaling;
} Setup;

// The keys of a study that are not about the case; `lockstep run` has options for some.
extern const KeyTable SETUP_KEYS;

// An InvarianceSet. Its list is one value, and no axis of the matrix.
extern const KeyType KEY_INVARIANCES;

Setup setup_defaults(void);

// Replaces ALL_CORES: ranks take the cores first, then threads take what each rank has.
void setup_share_cores(Setup *setup, int cores);

bool setup_is_oversubscribed(const Setup *setup, int cores);

int setup_total_ranks(const Setup *setup);
bool setup_offloads(const Setup *setup);

// It shares the other's strings, and takes no more cores if it can.
Setup setup_of_first_leg(const Setup *setup);

void setup_free(Setup *setup);

// null after the last.
const char *variant_name(size_t variant);
