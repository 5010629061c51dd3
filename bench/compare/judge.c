#include "bench/compare/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/quantile.h"
#include "verify/system/words.h"

KEY_CHOICES(statistic_name, "quartile", "median", "mean")

static const Key ROWS[] = {
    {"threshold", &KEY_REAL, offsetof(Criteria, threshold), "5", .least = 0.1, .most = 1000},
    {"alpha", &KEY_REAL, offsetof(Criteria, alpha), "0.05", .least = 1e-9, .most = 0.5},
    {"statistic", &KEY_CHOICE, offsetof(Criteria, statistic), "quartile", .choice = statistic_name},
};
const KeyTable CRITERIA_KEYS = {ROWS, COUNT_OF(ROWS)};

// A kernel below the first share of the step is not tested. One below the second must change by
// as much time as one of that share would have to.
#define TESTED_SHARE 0.01
#define FULL_SHARE 0.2

typedef struct {
    Shift shift;
    double limit; // the ratio that counts as slower
    SpeedVerdict verdict;
    size_t launches_needed; // on each side, if it is inconclusive
    bool blamed;
} Finding;

const char *speed_verdict_name(SpeedVerdict verdict) {
    static const char *const NAMES[] = {"not judged", "within", "faster", "inconclusive", "slower"};
    return NAMES[verdict];
}

static bool is_tested(const Measure *measure) {
    return measure->share >= TESTED_SHARE;
}

size_t judge_count_tests(const Criteria *criteria, const json_t *a, const json_t *b) {
    Measures measures = measures_take(a, b, criteria->statistic);
    size_t tests = 0;
    for (size_t at = 0; at < measures.count; at++)
        tests += is_tested(&measures.items[at]);
    measures_free(&measures);
    return tests;
}

static double level_of(const Judge *judge) {
    return judge->criteria.alpha / (double)(judge->tests ? judge->tests : 1);
}

// An interval narrows with the root of the launches. `excess` is its width over the width that
// would settle the matter.
static size_t count_needed(const Judge *judge, const Measure *measure, double excess) {
    double a = (double)measure->sides[0].count;
    double b = (double)measure->sides[1].count;
    double fewest = (double)rank_test_fewest(level_of(judge));
    double needed = isfinite(excess) ? ceil(2 * a * b / (a + b) * excess * excess) : fewest;
    return (size_t)fmin(fmax(needed, fmax(fewest, fmin(a, b) + 1)), MOST_LAUNCHES);
}

static Finding test_measure(Judge *judge, const Measure *measure) {
    Shift shift = rank_test(&judge->table, measure->sides[0], measure->sides[1], level_of(judge));
    Finding finding = {.shift = shift, .limit = NAN};
    if (!is_tested(measure))
        return finding;
    finding.limit = 1 + judge->criteria.threshold / 100 * fmax(1, FULL_SHARE / measure->share);
    double limit = log(finding.limit);
    double effect = log(shift.ratio);
    // Beyond the limit, the interval must clear 1. Short of it, the interval must stay short of it
    // too, or else be narrow: no number of launches settles a ratio that is right at the limit.
    double excess = effect >= limit ? (effect - log(shift.low)) / effect
                                    : (log(shift.high) - effect) / fmax(limit - effect, limit / 2);
    if (effect <= -limit && shift.high < 1)
        finding.verdict = SPEED_FASTER;
    else if (excess < 1)
        finding.verdict = effect >= limit ? SPEED_SLOWER : SPEED_WITHIN;
    else
        finding.verdict = SPEED_INCONCLUSIVE;
    if (finding.verdict == SPEED_INCONCLUSIVE)
        finding.launches_needed = count_needed(judge, measure, excess);
    return finding;
}

// The other kernels are the control: they ran in the same launches, so a machine that was slower
// slowed them too. A kernel stands out if it slowed more than they did; and if they did slow, then
// its time over theirs, launch by launch, must have risen significantly.
static bool stands_out(Judge *judge, const Measures *measures, const Measure *kernel,
                       double ratio) {
    Times rest[2];
    Times relative[2];
    for (int side = 0; side < 2; side++) {
        size_t count = kernel->sides[side].count;
        rest[side] = (Times){NEW(double, count), count};
        relative[side] = (Times){NEW(double, count), count};
        for (size_t at = 0; at < count; at++) {
            double sum = 1e-12; // should there be no other
            for (const Measure *other = measures->items; other < measures->items + measures->count;
                 other++)
                if (other->kind == MEASURE_KERNEL && other != kernel)
                    sum += other->sides[side].values[at];
            rest[side].values[at] = sum;
            relative[side].values[at] = kernel->sides[side].values[at] / sum;
        }
    }
    double alpha = judge->criteria.alpha;
    Shift of_rest = rank_test(&judge->table, rest[0], rest[1], alpha);
    Shift of_relative = rank_test(&judge->table, relative[0], relative[1], alpha);
    for (int side = 0; side < 2; side++) {
        free(rest[side].values);
        free(relative[side].values);
    }
    double margin = 1 + judge->criteria.threshold / 200;
    // Of a machine that slows by half, no two kernels feel just the same.
    double lead = fmax(margin, sqrt(of_rest.ratio));
    return ratio >= lead * of_rest.ratio &&
           (of_rest.low <= 1 || of_rest.ratio < margin || of_relative.low > 1);
}

static json_t *real_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static void add_side(json_t *row, const char *side, Times times) {
    json_t *launches = json_array();
    double *copy = NEW(double, times.count);
    for (size_t at = 0; at < times.count; at++) {
        copy[at] = times.values[at];
        json_array_append_new(launches, json_real(copy[at]));
    }
    json_object_set_new(
        row, side,
        json_pack("{s:f, s:o}", "seconds", median(copy, times.count), "launches", launches));
    free(copy);
}

static json_t *row_json(const Judge *judge, const Measure *measure, const Finding *finding) {
    const Shift *shift = &finding->shift;
    bool bounded = isfinite(shift->high);
    double corrected = fmin(1, shift->p_value * judge->criteria.alpha / level_of(judge));
    json_t *row = json_pack(
        "{s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:s, s:b, s:I}", "name", measure->name, "kernel",
        measure->kind == MEASURE_KERNEL, "share",
        real_or_null(measure->kind == MEASURE_ASIDE ? NAN : measure->share), "ratio",
        real_or_null(shift->ratio), "low", real_or_null(bounded ? shift->low : NAN), "high",
        real_or_null(shift->high), "p_value", real_or_null(is_tested(measure) ? corrected : NAN),
        "limit", real_or_null(finding->limit), "verdict", speed_verdict_name(finding->verdict),
        "blamed", finding->blamed, "launches_needed", (json_int_t)finding->launches_needed);
    add_side(row, "a", measure->sides[0]);
    add_side(row, "b", measure->sides[1]);
    return row;
}

static char *describe_change(const char *name, double ratio) {
    return format_text("%s %+.1f %%", name, 100 * (ratio - 1));
}

static json_t *explain(const Measures *measures, const Finding *findings, SpeedVerdict verdict,
                       size_t needed) {
    if (measures->count == 0)
        return json_string("not compared: a side has no launch with a time");
    Words changes = {};
    Words blamed = {};
    Words asides = {};
    for (size_t at = 0; at < measures->count; at++) {
        const Measure *measure = &measures->items[at];
        const Finding *finding = &findings[at];
        if (at == 0 || finding->verdict == SPEED_SLOWER || finding->verdict == SPEED_FASTER)
            words_take(&changes, describe_change(measure->name, finding->shift.ratio));
        if (finding->blamed)
            words_add(&blamed, measure->name);
        if (measure->kind == MEASURE_ASIDE && finding->shift.low > findings[0].limit &&
            verdict != SPEED_SLOWER)
            words_take(&asides, describe_change(measure->name, finding->shift.ratio));
    }
    char *list = words_join(&changes, ", ");
    char *culprits = words_join(&blamed, " and ");
    char *others = words_join(&asides, ", ");
    char *rest = verdict == SPEED_INCONCLUSIVE
                     ? format_text("; %zu launches of each are needed", needed)
                 : verdict != SPEED_SLOWER ? format_text("%s", "")
                 : blamed.count            ? format_text("; blamed on %s", culprits)
                                : format_text("; slower as a whole, and no kernel stands out");
    json_t *text = json_sprintf("%s%s%s%s", list, rest,
                                asides.count ? "; not judged, but slower: " : "", others);
    free(rest);
    free(others);
    free(culprits);
    free(list);
    words_free(&asides);
    words_free(&blamed);
    words_free(&changes);
    return text;
}

json_t *judge_configuration(Judge *judge, const json_t *a, const json_t *b) {
    Measures measures = measures_take(a, b, judge->criteria.statistic);
    Finding *findings = NEW(Finding, measures.count + 1);
    SpeedVerdict verdict = measures.count ? SPEED_WITHIN : SPEED_INCONCLUSIVE;
    size_t needed = 0;
    json_t *rows = json_array();
    for (size_t at = 0; at < measures.count; at++) {
        const Measure *measure = &measures.items[at];
        Finding *finding = &findings[at];
        *finding = test_measure(judge, measure);
        // Time that moved from one kernel to another is no loss if the step has gained.
        bool counts = at == 0 || findings[0].verdict != SPEED_FASTER;
        finding->blamed = counts && measure->kind == MEASURE_KERNEL &&
                          finding->verdict == SPEED_SLOWER &&
                          stands_out(judge, &measures, measure, finding->shift.ratio);
        if (counts && finding->verdict > verdict)
            verdict = finding->verdict;
        if (finding->launches_needed > needed)
            needed = finding->launches_needed;
        json_array_append_new(rows, row_json(judge, measure, finding));
    }
    if (verdict != SPEED_INCONCLUSIVE)
        needed = 0;
    judge->verdict = verdict > judge->verdict ? verdict : judge->verdict;
    judge->launches_needed = needed > judge->launches_needed ? needed : judge->launches_needed;
    json_t *entry = json_pack("{s:s, s:o, s:s, s:I, s:o}", "verdict", speed_verdict_name(verdict),
                              "finding", explain(&measures, findings, verdict, needed), "statistic",
                              statistic_name(measures.statistic), "launches_needed",
                              (json_int_t)needed, "rows", rows);
    free(findings);
    measures_free(&measures);
    return entry;
}
