// Sums checks up, in figures, in words and as verify.json.
#include <stdlib.h>

#include "solver/base/memory.h"
#include "verify/bitwise.h"
#include "verify/invariances/verification.h"

const RecordKind VERIFY_RECORD = {"verify.json", "lockstep-verify", 1};

// Whatever bears on the exit code is graver than what does not.
static int gravity(const Check *check) {
    return (int)check->result + (check->status != STATUS_PASSED ? RESULT_DIFFERS : 0);
}

void standing_add(Standing *standing, const Check *check) {
    standing->checks++;
    standing->passed += check->result == RESULT_PASSED;
    standing->tolerated += check->result == RESULT_PASSED && check->search;
    standing->status = status_graver(standing->status, check->status);
    if (!standing->gravest || gravity(check) > gravity(standing->gravest)) {
        standing->gravest = check;
        standing->result = check->result;
        standing->reason = check->reason;
    }
}

Standing verification_standing(const Verification *verification, InvarianceSet invariances) {
    Standing standing = {};
    for (size_t at = 0; at < verification->count; at++)
        if (verification->checks[at].invariances & invariances)
            standing_add(&standing, &verification->checks[at]);
    return standing;
}

ProblemStandings *verification_by_problem(const Verification *verification) {
    const Results *results = verification->results;
    ProblemStandings *standings = NEW(ProblemStandings, results->problem_count);
    for (size_t index = 0; index < verification->count; index++) {
        const Check *check = &verification->checks[index];
        for (Invariance at = 0; check->problem && at <= INVARIANCE_COUNT; at++)
            if (at == INVARIANCE_COUNT || set_has(check->invariances, at))
                standing_add(&standings[check->problem - results->problems][at], check);
    }
    return standings;
}

Result standing_result(Standing standing) {
    if (standing.status == STATUS_PASSED)
        return RESULT_PASSED;
    return standing.result;
}

static void name_invariances_with(const Verification *verification, Result result, Words *parts) {
    Words names = {};
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        if (verification_standing(verification, set_of(at)).result == result)
            words_add(&names, invariance_name(at));
    char *list = words_join(&names, ", ");
    if (names.count > 0)
        words_take(parts, result == RESULT_NO_BASELINE
                              ? format_text("No baseline.")
                              : format_text("%s: %s.",
                                            result == RESULT_DIFFERS  ? "Differs"
                                            : result == RESULT_FAILED ? "Failed"
                                                                      : "Not run",
                                            list));
    free(list);
    words_free(&names);
}

char *verification_summary(const Verification *verification) {
    Standing all = verification_standing(verification, ALL_INVARIANCES);
    Result result = standing_result(all);
    size_t problems = verification->results->problem_count;
    char tolerated[64] = "";
    if (all.tolerated > 0)
        snprintf(tolerated, sizeof tolerated, ", %zu of them only within the tolerance",
                 all.tolerated);
    Words parts = {};
    words_add(&parts, result == RESULT_PASSED   ? "Verification passed."
                      : result >= RESULT_FAILED ? "Verification FAILED."
                                                : "Verification incomplete.");
    for (Result at = RESULT_DIFFERS; at > RESULT_PASSED; at--)
        name_invariances_with(verification, at, &parts);
    words_take(&parts, format_text("%zu comparison%s agreed on %zu problem%s%s.", all.passed,
                                   all.passed == 1 ? "" : "s", problems, problems == 1 ? "" : "s",
                                   tolerated));
    char *summary = words_join(&parts, " ");
    words_free(&parts);
    return summary;
}

static json_t *optional_text(const char *text) {
    return text ? record_string(text) : nullptr;
}

static json_t *invariances_record(const Verification *verification) {
    json_t *record = json_object();
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++) {
        Standing standing = verification_standing(verification, set_of(at));
        json_object_set_new(record, invariance_name(at),
                            json_pack("{s:s, s:i, s:I, s:I, s:o*}", "result",
                                      result_name(standing.result), "exit_code",
                                      (int)standing.status, "checks", (json_int_t)standing.checks,
                                      "passed", (json_int_t)standing.passed, "reason",
                                      optional_text(standing.reason)));
    }
    return record;
}

static json_t *problems_record(const Verification *verification) {
    ProblemStandings *standings = verification_by_problem(verification);
    json_t *list = json_array();
    for (size_t at = 0; at < verification->results->problem_count; at++) {
        const ProblemResult *problem = &verification->results->problems[at];
        const json_t *run = problem->reference ? problem->reference->run : nullptr;
        json_array_append_new(
            list, json_pack("{s:s, s:s, s:O*}", "title", problem->title, "result",
                            result_name(standing_result(standings[at][INVARIANCE_COUNT])),
                            "state_hash", json_object_get(run, "state_hash")));
    }
    free(standings);
    return list;
}

static json_t *side_record(const Check *check, const Side *side) {
    if (!side->launch)
        return nullptr;
    char *name = side_describe(check, side);
    json_t *record = json_pack("{s:o, s:o}", "name", record_string(name), "folder",
                               record_string(side->launch->folder));
    free(name);
    return record;
}

static json_t *check_record(const Check *check) {
    return json_pack("{s:o, s:s*, s:s, s:i, s:o*, s:o*, s:o*, s:s*}", "invariances",
                     invariances_to_json(check->invariances), "problem",
                     check->problem ? check->problem->title : nullptr, "result",
                     result_name(check->result), "exit_code", (int)check->status, "reason",
                     optional_text(check->reason), "expected", side_record(check, &check->expected),
                     "found", side_record(check, &check->found), "search",
                     check->finding ? check->search : nullptr);
}

bool verification_write(const Verification *verification, Error *error) {
    const Results *results = verification->results;
    json_t *checks = json_array();
    for (size_t at = 0; at < verification->count; at++)
        json_array_append_new(checks, check_record(&verification->checks[at]));
    Standing all = verification_standing(verification, ALL_INVARIANCES);
    char *summary = verification_summary(verification);
    json_t *record = json_pack(
        "{s:s, s:s, s:s, s:i, s:s, s:O*, s:o, s:o, s:o}", "study",
        record_text(results->study, "name"), "date", record_text(results->study, "date"), "result",
        result_name(standing_result(all)), "exit_code", (int)all.status, "summary", summary,
        "baseline", verification->baseline.record, "invariances", invariances_record(verification),
        "problems", problems_record(verification), "checks", checks);
    free(summary);
    return record_write(results->folder, &VERIFY_RECORD, record, error);
}
