// The timed runs of a study's folder or a run's, grouped by what can be predicted from them.
#pragma once

#include "verify/results.h"

typedef struct {
    int nodes, ranks, threads;
    bool oversubscribed;
    const json_t *run; // of the launch with the median time
    double spread;     // slowest less fastest launch, over the median
    double ceiling;    // measured memory bandwidth of all its ranks, in bytes a second, or 0
} Measurement;

// One variant of one build on one problem, or on the sizes of one weak-scaling series.
typedef struct {
    const char *title, *variant, *build;
    bool on_gpu, weak;
    Measurement *points;
    size_t count, capacity;
} Group;

typedef struct {
    const char *machine; // the name of its profile
    int cores;           // of one node, or 0
    Group *groups;
    size_t count, capacity;
    Results study; // one of these two holds the records
    json_t *run;
} Measured;

// Adds to `notes` what it leaves out. Call measured_free either way.
bool measured_read(const char *folder, Measured *measured, Words *notes, Error *error);
void measured_free(Measured *measured);

// The point whose kernel costs stand for all: the one that fills the fewest nodes best.
const Measurement *group_basis(const Group *group);

// Sent in a step by all ranks; negative if the record does not say.
double measurement_halo_bytes(const Measurement *measurement);
