// The verdict on one configuration, from the launches of both sides. docs/comparing.md has the
// rules.
#pragma once

#include "bench/compare/measures.h"
#include "solver/case/keys.h"

typedef struct {
    double threshold; // the least change that counts, in percent
    double alpha;     // chance of any false finding in the whole comparison
    Statistic statistic;
} Criteria;

extern const KeyTable CRITERIA_KEYS;

// In rising order of what a reader must hear first.
typedef enum {
    SPEED_NOT_JUDGED,
    SPEED_WITHIN,
    SPEED_FASTER,
    SPEED_INCONCLUSIVE,
    SPEED_SLOWER,
} SpeedVerdict;

const char *speed_verdict_name(SpeedVerdict verdict);

typedef struct {
    Criteria criteria;
    size_t tests; // in the whole comparison; they share alpha equally
    RankTable table;
    // Of all configurations judged so far.
    SpeedVerdict verdict;
    size_t launches_needed;
} Judge;

// `a` and `b` are lists of run records.
size_t judge_count_tests(const Criteria *criteria, const json_t *a, const json_t *b);

// Returns an entry of `configurations` in comparison.json, but for its names.
json_t *judge_configuration(Judge *judge, const json_t *a, const json_t *b);
