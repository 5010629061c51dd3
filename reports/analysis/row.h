// One point of a study, reduced over its launches. A figure that does not apply is NAN.
#pragma once

#include "verify/results.h"

#define BASELINE_VARIANT "aos-cpu"

// Times are in seconds per step, and fractions run from 0 to 1. docs/reports.md defines them all.
typedef enum {
    METRIC_SECONDS,
    METRIC_FASTEST,
    METRIC_SLOWEST,
    METRIC_CELL_STEP_CORE,
    METRIC_SPEED_UP,
    METRIC_SPREAD, // from here on, results.csv has them after the kernels' shares
    METRIC_LAYOUT_GAIN,
    METRIC_SIMD_GAIN,
    METRIC_GPU_GAIN,
    METRIC_OUTSIDE_GAIN,
    METRIC_EFFICIENCY,
    METRIC_LOST_TO_KERNELS,
    METRIC_LOST_TO_IMBALANCE,
    METRIC_LOST_TO_WAIT,
    METRIC_WORK,
    METRIC_IMBALANCE,
    METRIC_WAIT,
    METRIC_HALO_BYTES,
    METRIC_HALO_MESSAGES,
    METRIC_BYTES_PER_CELL,
    METRIC_OPERATOR_BYTES_PER_CELL,
    METRIC_BYTES_PER_RANK,
    METRIC_SETUP,
    METRIC_BANDWIDTH,
    METRIC_PEAK_FLOPS,
    METRIC_INSTRUMENTATION,
    METRIC_COUNT,
} Metric;

// In CSV and JSON.
extern const char *const METRIC_KEYS[METRIC_COUNT];

typedef struct {
    double seconds, share; // mean over ranks
    double flops, bytes;   // per step, of the model, summed over ranks
    double of_roof;        // the least time that the ceilings allow, over the time taken
    const json_t *counters;
} KernelCost;

typedef struct Row {
    const ProblemResult *problem;
    const PointResult *point;
    // The two launches in the middle by time, which are one if the count is odd. Parts of a step
    // are means over these, so that they add up to the median. null unless all launches were timed.
    const json_t *middle[2];
    double cells;
    double metric[METRIC_COUNT];
    KernelCost *kernels; // [Results.kernels.count]
    Words flags;         // of placement, from any launch
    // Set when rows are compared.
    const struct Row *baseline, *outside; // of METRIC_SPEED_UP and METRIC_OUTSIDE_GAIN
    double size;                          // nodes, cores or GPUs: its place on its curve
    struct Row *next;                     // on its curve, by size
    const struct Row *first;              // of its curve; null unless it is ranked
} Row;

// Fills in what follows from the point's own launches.
Row row_measure(const Results *results, const ProblemResult *problem, const PointResult *point);
void row_free(Row *row);

// Whether it has a time worth ranking: from real hardware, and not known to give other bits.
bool row_is_ranked(const Row *row);

// Whether its problem is the coupled solver's. Steps of different runs then do not do equal work.
bool row_is_steady(const Row *row);
// What runs are ranked by: the seconds of one step or, for such a problem, of all.
double row_effort(const Row *row);

bool row_is_variant(const Row *row, const char *variant);
int row_cores(const Row *row);

// The mean over the middle launches of run[object][key], or of run[key] if `object` is null.
double row_number(const Row *row, const char *object, const char *key);

// As record_number, but NAN if the member is absent.
double number_or_nan(const json_t *object, const char *key);
