#include "verify/invariances/check.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/agreement.h"
#include "verify/bitwise.h"
#include "verify/search/search.h"

static const struct {
    const char *name;
    Status status;
} RESULTS[] = {[RESULT_PASSED] = {"passed", STATUS_PASSED},
               [RESULT_NO_BASELINE] = {"no baseline", STATUS_NOT_RUN},
               [RESULT_NOT_RUN] = {"not run", STATUS_NOT_RUN},
               [RESULT_FAILED] = {"failed", STATUS_RUN_FAILED},
               [RESULT_DIFFERS] = {"differs", STATUS_CHECK_FAILED}};

const char *result_name(Result result) {
    return RESULTS[result].name;
}

void check_set(Check *check, Result result, char *reason) {
    free(check->reason);
    check->result = result;
    check->status = RESULTS[result].status;
    check->reason = reason;
}

char *side_describe(const Check *check, const Side *side) {
    char *point = point_describe(side->point);
    bool is_baseline = side == &check->expected && set_has(check->invariances, INVARIANCE_BASELINE);
    int repeat = (int)(side->launch - side->point->launches);
    char *text = format_text("%s%s%s%.0d", is_baseline ? "the baseline's " : "", point,
                             repeat ? ", repeat " : "", repeat ? repeat + 1 : 0);
    free(point);
    return text;
}

char *check_describe(const Check *check) {
    char *found = check->found.launch ? side_describe(check, &check->found) : nullptr;
    char *expected = check->expected.launch ? side_describe(check, &check->expected) : nullptr;
    char *text = format_text("%s%s%s%s%s", check->problem ? check->problem->title : "all problems",
                             found ? " | " : "", found ? found : "", expected ? " against " : "",
                             expected ? expected : "");
    free(expected);
    free(found);
    return text;
}

// A solver whose target regions run on the host stops with these words: see device_open.
static bool fell_back_to_host(const LaunchResult *launch) {
    return strstr(launch->cause, "device was found for this variant");
}

// Keeps the graver of what the check has and what this side deserves by itself.
static void judge_side(Check *check, const Side *side) {
    const LaunchResult *launch = side->launch;
    const char *fault = !launch ? nullptr : launch->run ? launch_emptiness(launch) : launch->cause;
    if (!fault)
        return;
    bool fell_back = !launch->run && fell_back_to_host(launch);
    Result result = launch->status == STATUS_NOT_RUN && !fell_back ? RESULT_NOT_RUN : RESULT_FAILED;
    if (result <= check->result)
        return;
    check_set(check, result,
              format_text("%s%s%s", side == &check->expected ? "in the run to compare with, " : "",
                          fell_back ? "the GPU variant fell back to the host: " : "", fault));
    if (launch->status == STATUS_BAD_INPUT)
        check->status = STATUS_BAD_INPUT;
}

// Named by the two outcomes, so that checks which differ in the same way share one search.
static char *name_search(const Check *check) {
    char tolerance[48] = "";
    if (check->tolerance > 0)
        snprintf(tolerance, sizeof tolerance, "-within-%g", check->tolerance);
    return format_text(MISMATCHES_FOLDER "/%08x-%08x%s", launch_fingerprint(check->expected.launch),
                       launch_fingerprint(check->found.launch), tolerance);
}

static void read_finding(Check *check) {
    check->search = name_search(check);
    char *folder = format_text("%s/%s", check->found.results->folder, check->search);
    check->finding = record_read(folder, &MISMATCH_RECORD, &(Error){});
    free(folder);
}

static void judge_difference(Check *check, char *difference) {
    bool other_build = check->expected.point->build[0] || check->found.point->build[0] ||
                       set_has(check->invariances, INVARIANCE_BASELINE);
    check->tolerance = other_build ? record_number(check->found.point->record, "tolerance") : 0;
    check_set(check, RESULT_DIFFERS, difference);
    read_finding(check);
    Status status = check->finding ? mismatch_status(check->finding) : STATUS_NOT_RUN;
    if (check->tolerance > 0)
        check_set(
            check,
            status == STATUS_PASSED    ? RESULT_PASSED
            : status == STATUS_NOT_RUN ? RESULT_NOT_RUN
                                       : RESULT_DIFFERS,
            format_text("%s", check->finding
                                  ? mismatch_summary(check->finding)
                                  : "the bits differ, and by how much has not been measured"));
    else if (status == STATUS_CHECK_FAILED)
        check_set(check, RESULT_DIFFERS, format_text("%s", mismatch_summary(check->finding)));
}

void check_judge(Check *check) {
    judge_side(check, &check->found);
    judge_side(check, &check->expected);
    const LaunchResult *expected = check->expected.launch;
    const LaunchResult *found = check->found.launch;
    if (!expected || !expected->run || !found->run)
        return;
    if (launches_agree_by_tolerance(expected, found)) {
        char *reason = nullptr;
        Verdict verdict = agreement_judge(expected, found, &reason);
        Result result = verdict == VERDICT_CLOSE     ? RESULT_PASSED
                        : verdict == VERDICT_DIFFERS ? RESULT_DIFFERS
                                                     : RESULT_NOT_RUN;
        if (result >= check->result)
            check_set(check, result, reason);
        else
            free(reason);
        return;
    }
    char *difference = launch_difference(expected, found);
    if (difference && coupled_part(found->run)) // it has no kernels' hashes to search
        check_set(check, RESULT_DIFFERS, difference);
    else if (difference)
        judge_difference(check, difference);
    else if (!check->reason && json_is_false(json_object_get(found->run, "converged")))
        check->reason = format_text("compared after a fixed number of steps, not converged");
}

void check_free(Check *check) {
    free(check->reason);
    free(check->search);
    json_decref(check->finding);
}
