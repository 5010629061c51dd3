#include "bench/compare/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "bench/compare/differences.h"
#include "solver/base/memory.h"
#include "verify/bitwise.h"

// What two configurations must share to be a pair.
enum { SAME_LABEL = 1, SAME_BUILD = 2, SAME_TITLE = 4, SAME_SETTINGS = 8 };

typedef struct {
    Contender sides[2];
    // [2][configurations] each one's match on the other side, or null
    const Configuration **partners[2];
} Matching;

static bool belongs(Contender side, size_t at) {
    return !side.build || strcmp(side.timings->items[at].build, side.build) == 0;
}

static bool share(const Configuration *a, const Configuration *b, int demands) {
    return (!(demands & SAME_LABEL) || strcmp(a->label, b->label) == 0) &&
           (!(demands & SAME_BUILD) || strcmp(a->build, b->build) == 0) &&
           (!(demands & SAME_TITLE) || strcmp(a->problem, b->problem) == 0) &&
           (!(demands & SAME_SETTINGS) || pose_one_problem(a, b));
}

static void match_by(Matching *matching, int demands) {
    const Timings *a = matching->sides[0].timings;
    const Timings *b = matching->sides[1].timings;
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count && !matching->partners[0][i]; j++)
            if (!matching->partners[1][j] && belongs(matching->sides[0], i) &&
                belongs(matching->sides[1], j) && share(&a->items[i], &b->items[j], demands)) {
                matching->partners[0][i] = &b->items[j];
                matching->partners[1][j] = &a->items[i];
            }
}

static Matching match(Contender a, Contender b) {
    Matching matching = {.sides = {a, b}};
    size_t most_configurations = 0;
    int demands = SAME_LABEL;
    for (int side = 0; side < 2; side++) {
        Contender own = matching.sides[side];
        matching.partners[side] = NEW(const Configuration *, own.timings->count);
        size_t count = 0;
        for (size_t at = 0; at < own.timings->count; at++)
            count += belongs(own, at);
        most_configurations = count > most_configurations ? count : most_configurations;
        if (!own.build && own.timings->builds.count > 1)
            demands |= SAME_BUILD;
    }
    match_by(&matching, demands | SAME_TITLE | SAME_SETTINGS);
    match_by(&matching, demands | SAME_SETTINGS);
    match_by(&matching, demands | SAME_TITLE);
    if (most_configurations == 1) // such as one variant against another
        match_by(&matching, 0);
    return matching;
}

static void warn_of_unmatched(const Matching *matching, int side, Words *warnings) {
    Contender own = matching->sides[side];
    const Configuration *first = nullptr;
    size_t count = 0;
    for (size_t at = 0; at < own.timings->count; at++)
        if (belongs(own, at) && !matching->partners[side][at] && count++ == 0)
            first = &own.timings->items[at];
    if (first)
        words_take(warnings,
                   format_text("Only in %c, and so not compared: %zu configuration%s %s, %s.",
                               'A' + side, count, count == 1 ? "," : "s, such as", first->problem,
                               first->label));
}

static const char *compare_bits(const Configuration *a, const Configuration *b) {
    return verdict_name(pose_one_problem(a, b) ? compare_states(a, b) : VERDICT_UNCHECKED);
}

static json_t *name_both(const char *a, const char *b) {
    char *text = strcmp(a, b) == 0 ? format_text("%s", a) : format_text("%s against %s", b, a);
    json_t *name = record_string(text);
    free(text);
    return name;
}

static json_t *compare_pair(Judge *judge, const Configuration *a, const Configuration *b,
                            bool with_build, Words *warnings) {
    json_t *problem = name_both(a->problem, b->problem);
    json_t *label = name_both(a->label, b->label);
    const char *bits = compare_bits(a, b);
    json_t *entry = json_pack(
        "{s:o, s:o, s:s, s:b, s:I, s:I}", "problem", problem, "configuration",
        json_sprintf("%s%s%s", json_string_value(label), with_build ? ", build " : "",
                     with_build ? a->build : ""),
        "bits", bits, "interleaved", took_turns(a, b), "a_launches",
        (json_int_t)json_array_size(a->runs), "b_launches", (json_int_t)json_array_size(b->runs));
    json_decref(label);
    json_object_update_new(entry, judge_configuration(judge, a->runs, b->runs));
    differences_list(a, b, warnings);
    if (strcmp(bits, "differs") == 0)
        words_add_once(warnings, "Launches of one problem gave different bits, so they may not "
                                 "have done the same work. `lockstep diff` finds the first.");
    if (json_array_size(a->runs) > MOST_LAUNCHES || json_array_size(b->runs) > MOST_LAUNCHES)
        words_add_once(warnings, "Only the first 1,000 launches of a configuration are used.");
    if (json_array_size(a->runs) > 1 && json_array_size(b->runs) > 1 && !took_turns(a, b))
        words_add_once(
            warnings,
            "A and B ran at different times, so a change of the machine's own speed "
            "passes for theirs. `lockstep bench STUDY --builds A,B` lets them take turns.");
    return entry;
}

static json_t *side_json(Contender side) {
    const json_t *run = nullptr;
    for (size_t at = 0; at < side.timings->count && !json_object_get(run, "provenance"); at++)
        if (belongs(side, at))
            run = json_array_get(side.timings->items[at].runs, 0);
    return json_pack("{s:o, s:s}", "name", record_string(side.name), "commit",
                     record_text(json_object_get(run, "provenance"), "commit"));
}

static json_t *answer(const Judge *judge, const json_t *entries) {
    size_t count = 0;
    const json_t *first = nullptr;
    for (size_t at = 0; at < json_array_size(entries); at++) {
        const json_t *entry = json_array_get(entries, at);
        if (strcmp(record_text(entry, "verdict"), speed_verdict_name(judge->verdict)) == 0 &&
            count++ == 0)
            first = entry;
    }
    char where[96] = "";
    if (json_array_size(entries) > 1)
        snprintf(where, sizeof where, " in %zu of %zu configurations%s", count,
                 json_array_size(entries), count > 1 && !judge->launches_needed ? ", first" : "");
    double threshold = judge->criteria.threshold;
    if (judge->verdict == SPEED_WITHIN)
        return json_sprintf("No regression: B is not slower than A by %g %% or more.", threshold);
    if (judge->verdict == SPEED_INCONCLUSIVE && judge->launches_needed)
        return json_sprintf(
            "Inconclusive%s: a change of %g %% is neither shown nor ruled out. That "
            "needs an estimated %zu%s launches of each side.",
            where, threshold, judge->launches_needed,
            judge->launches_needed == MOST_LAUNCHES ? " or more" : "");
    return json_sprintf("%s%s: %s.",
                        judge->verdict == SPEED_SLOWER   ? "Regression: B is slower than A"
                        : judge->verdict == SPEED_FASTER ? "No regression. B is faster than A"
                                                         : "Inconclusive",
                        where, record_text(first, "finding"));
}

static json_t *describe(const Matching *matching, const Judge *judge, json_t *entries,
                        Words *warnings) {
    warn_of_unmatched(matching, 0, warnings);
    warn_of_unmatched(matching, 1, warnings);
    json_t *sentences = json_array();
    for (size_t at = 0; at < warnings->count; at++)
        json_array_append_new(sentences, record_string(warnings->items[at]));
    size_t needed = judge->verdict == SPEED_INCONCLUSIVE ? judge->launches_needed : 0;
    Status status = judge->verdict == SPEED_SLOWER         ? STATUS_CHECK_FAILED
                    : judge->verdict == SPEED_INCONCLUSIVE ? STATUS_NOT_RUN
                                                           : STATUS_PASSED;
    return json_pack("{s:o, s:o, s:f, s:f, s:I, s:s, s:s, s:i, s:o, s:I, s:o, s:O}", "a",
                     side_json(matching->sides[0]), "b", side_json(matching->sides[1]), "threshold",
                     judge->criteria.threshold / 100, "alpha", judge->criteria.alpha, "tests",
                     (json_int_t)judge->tests, "verdict", speed_verdict_name(judge->verdict),
                     "speed_verdict", speed_verdict_name(judge->verdict), "exit_code", (int)status,
                     "answer", answer(judge, entries), "launches_needed", (json_int_t)needed,
                     "warnings", sentences, "configurations", entries);
}

typedef struct {
    size_t differing, unchecked, unmatched; // configurations
    size_t lost;                            // launches without a time
    Status lost_status;
} DefectCounts;

static DefectCounts count_defects(const Matching *matching, const json_t *entries) {
    DefectCounts counts = {};
    size_t entry_index = 0;
    for (int side = 0; side < 2; side++) {
        const Timings *timings = matching->sides[side].timings;
        for (size_t index = 0; index < timings->count; index++) {
            const Configuration *configuration = &timings->items[index];
            const Configuration *partner = matching->partners[side][index];
            counts.unmatched += !partner && belongs(matching->sides[side], index);
            if (partner) {
                counts.lost += configuration->lost;
                counts.lost_status = status_graver(counts.lost_status, configuration->status);
            }
            if (!partner || side == 1)
                continue;
            const char *bits = record_text(json_array_get(entries, entry_index++), "bits");
            counts.differing += strcmp(bits, verdict_name(VERDICT_DIFFERS)) == 0;
            counts.unchecked += strcmp(bits, verdict_name(VERDICT_UNCHECKED)) == 0 &&
                                pose_one_problem(configuration, partner);
        }
    }
    return counts;
}

// Puts `sentence`, which it releases, before the answer. The gravest status sets the verdict.
static void add_defect(json_t *comparison, Status status, const char *verdict, char *sentence) {
    Status previous_status = comparison_status(comparison);
    if (status_graver(previous_status, status) != previous_status) {
        json_object_set_new(comparison, "verdict", json_string(verdict));
        json_object_set_new(comparison, "exit_code", json_integer(status));
    }
    json_object_set_new(comparison, "answer",
                        json_sprintf("%s %s", sentence, record_text(comparison, "answer")));
    free(sentence);
}

static const char *get_plural_suffix(size_t count) {
    return count == 1 ? "" : "s";
}

static void judge_defects(json_t *comparison, DefectCounts counts, Allowances allowances) {
    if (counts.unchecked > 0 && !allowances.incomplete)
        add_defect(comparison, STATUS_NOT_RUN, "incomplete",
                   format_text("Incomplete: the results of %zu configuration%s cannot be compared.",
                               counts.unchecked, get_plural_suffix(counts.unchecked)));
    if (counts.unmatched > 0 && !allowances.incomplete)
        add_defect(comparison, STATUS_NOT_RUN, "incomplete",
                   format_text("Incomplete: only one side has %zu configuration%s "
                               "(--allow-incomplete accepts that).",
                               counts.unmatched, get_plural_suffix(counts.unmatched)));
    if (counts.lost > 0 && !allowances.incomplete)
        add_defect(comparison,
                   counts.lost_status == STATUS_NOT_RUN ? STATUS_NOT_RUN : STATUS_RUN_FAILED,
                   "incomplete",
                   format_text("Incomplete: %zu launch%s gave no time.", counts.lost,
                               counts.lost == 1 ? "" : "es"));
    if (counts.differing > 0 && !allowances.different_bits)
        add_defect(comparison, STATUS_CHECK_FAILED, "differs",
                   format_text("FAILED: the bits differ in %zu configuration%s "
                               "(--allow-different-bits accepts that).",
                               counts.differing, get_plural_suffix(counts.differing)));
}

json_t *comparison_make(Contender a, Contender b, Criteria criteria, Allowances allowances,
                        Error *error) {
    Matching matching = match(a, b);
    const Configuration **partners = matching.partners[0];
    Judge judge = {.criteria = criteria};
    for (size_t at = 0; at < a.timings->count; at++)
        if (partners[at])
            judge.tests +=
                judge_count_tests(&criteria, a.timings->items[at].runs, partners[at]->runs);
    json_t *entries = json_array();
    Words warnings = {};
    bool with_build = !a.build && a.timings->builds.count > 1;
    for (size_t at = 0; at < a.timings->count; at++)
        if (partners[at])
            json_array_append_new(entries, compare_pair(&judge, &a.timings->items[at], partners[at],
                                                        with_build, &warnings));
    json_t *comparison = nullptr;
    if (json_array_size(entries) > 0) {
        comparison = describe(&matching, &judge, entries, &warnings);
        judge_defects(comparison, count_defects(&matching, entries), allowances);
    } else {
        error_set(error, STATUS_BAD_INPUT,
                  "%s and %s have no configuration in common. A pair needs the same variant, "
                  "ranks, threads and build name, and the same settings or title",
                  a.name, b.name);
    }
    json_decref(entries);
    words_free(&warnings);
    rank_table_free(&judge.table);
    free(matching.partners[0]);
    free(matching.partners[1]);
    return comparison;
}

Status comparison_status(const json_t *comparison) {
    return (Status)record_number(comparison, "exit_code");
}
