// One variant's predicted times on one machine: what is to be predicted, and then the figures.
#pragma once

#include "bench/prediction/measured.h"
#include "bench/prediction/step_model.h"
#include "bench/prediction/surveys.h"

typedef struct {
    int nodes, ranks, threads;
    double slowdown;             // of a rank's kernels, against those of the basis
    const Measurement *measured; // the same run, if it was made
    Cut sample;
    // Set by series_evaluate. Bytes are those of all ranks.
    Origin origin;
    StepTime time;
    double cells, efficiency;
    bool fits; // in memory, as far as its operators tell
} Row;

typedef struct {
    const Group *group;
    const char *variant;
    bool on_gpu;
    bool is_check; // its rows are the measured points, rather than the nodes asked for
    const Machine *machine;
    const Measurement *basis;
    Cut basis_sample;
    double launch_seconds; // that the rows were timed with; set by series_evaluate
    Words notes;           // how the costs were carried over, and what was left out
    Row *rows;
    size_t count, capacity;
} Series;

// Fills in the figures, and drops the rows that leave a rank too few cells.
bool series_evaluate(Series *series, const Surveys *surveys, const Request *request, Error *error);

// The measured time, or 0 if there is none that the model could match.
double row_measured_seconds(const Row *row);

// Where the row's partition came from, in words. Release with free().
char *row_describe_partition(const Row *row);

// The user's figures, else the profile's, else those of a 100 Gbit/s network.
Channel network_of(const Machine *machine, const Request *request);

void series_free(Series *series);
