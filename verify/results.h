// A study's stored records, in memory. A problem is one set of case settings, a point is one way
// to run it, and a launch is one repeat of a point.
#pragma once

#include "verify/records.h"
#include "verify/system/words.h"

// Within the folder of a launch that restarts: the run that wrote its checkpoint.
#define FIRST_LEG_FOLDER "first-leg"

typedef struct {
    char *folder;
    Status status;       // STATUS_PASSED if it completed
    char *cause;         // otherwise
    json_t *run;         // run.json, if it completed
    bool is_unconverged; // it failed only in missing its tolerance
    json_t *first_leg;   // that of FIRST_LEG_FOLDER, if it completed in two legs
} LaunchResult;

typedef enum {
    VERDICT_REFERENCE, // what the others were compared with
    VERDICT_IDENTICAL,
    VERDICT_CLOSE,     // see agreement.h
    VERDICT_OUTSIDE,   // another program's run: it has a time, but no bits to compare
    VERDICT_UNCHECKED, // it ran, but the comparison proves nothing
    VERDICT_NOT_RUN,
    VERDICT_UNCONVERGED,
    VERDICT_FAILED,
    VERDICT_DIFFERS,
    VERDICT_COUNT,
} Verdict;

// Constant strings belong to Results.study.
typedef struct {
    const json_t *record; // in study.json
    const char *variant;
    const char *device;        // "cpu", "gpu" or "emulated"; empty if no solver was found
    const char *build;         // empty for the build that ran the study
    const char *note;          // what else sets it apart from another point, or empty
    int nodes, ranks, threads; // `ranks` is the total over the nodes
    bool oversubscribed;
    bool restarts; // its launches have two legs
    // Another program, which `variant` names. Its runs have seconds_per_step and perhaps cells,
    // setup_seconds and peak_rss_bytes, but no hashes or kernels.
    bool outside;
    LaunchResult *launches;
    size_t launch_count;
    // Set by bitwise_check.
    Verdict verdict;
    char *reason; // for the verdict; null if it needs none
} PointResult;

typedef enum { SCALING_STRONG, SCALING_WEAK } Scaling;

typedef struct {
    const json_t *record; // in study.json
    const char *title;
    Scaling scaling;
    const char *series; // shared by the sizes of one weak-scaling series; otherwise empty
    const json_t *settings;
    PointResult *points;
    size_t point_count;
    const LaunchResult *reference; // Lockstep's first that completed, or null
} ProblemResult;

typedef struct {
    const char *folder;
    json_t *study;
    ProblemResult *problems;
    size_t problem_count;
    Words kernels; // every kernel that any run timed
} Results;

// A hash in run.json, and what it covers.
typedef struct {
    const char *key, *subject;
} RunHash;

// In the order in which a run makes them, so the first that differs is the nearest to the cause.
enum { RUN_HASH_COUNT = 4 };
extern const RunHash RUN_HASHES[RUN_HASH_COUNT];

// A launch with missing or damaged records is a result, not an error. Call results_free either way.
bool results_read(const char *folder, Results *results, Error *error);
void results_free(Results *results);

bool point_is_on(const PointResult *point, const char *device);

// Such as "flat-gpu (emulated), 2 ranks x 1 thread". Release with free().
char *point_describe(const PointResult *point);
