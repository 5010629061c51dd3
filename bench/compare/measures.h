// The times that are compared: one number from each launch, for the step and for each of its parts.
#pragma once

#include "bench/compare/rank_test.h"
#include "verify/records.h"

// What stands for the steps of one launch.
typedef enum { STATISTIC_QUARTILE, STATISTIC_MEDIAN, STATISTIC_MEAN } Statistic;

typedef enum { MEASURE_STEP, MEASURE_KERNEL, MEASURE_ASIDE } MeasureKind;

typedef struct {
    const char *name; // constant, or a run record's
    MeasureKind kind;
    Times sides[2];
    double share; // of the step, over the launches of both sides; 0 for an aside
} Measure;

typedef struct {
    Measure *items; // the step first; none if a side has no launch
    size_t count;
    Statistic statistic; // the mean, if a launch has no other
} Measures;

// Launches beyond this many on a side are left out.
enum { MOST_LAUNCHES = 1000 };

// `a` and `b` are lists of run records.
Measures measures_take(const json_t *a, const json_t *b, Statistic statistic);
void measures_free(Measures *measures);
