#include "verify/invariances/verification.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "verify/agreement.h"
#include "verify/bitwise.h"
#include "verify/invariances/pairs.h"

typedef struct {
    Verification *verification;
    const ProblemResult *problem;
    InvarianceSet required, met; // in this problem
    const char *baseline;        // the folder that was asked for, or empty
} Checker;

bool is_verification(const Results *results) {
    return json_object_get(results->study, "verification");
}

static void add(Checker *checker, Check check) {
    Verification *verification = checker->verification;
    check.problem = checker->problem;
    checker->met |= check.invariances;
    RESERVE(verification->checks, verification->capacity, verification->count + 1);
    verification->checks[verification->count++] = check;
}

// `check` names one invariance, and perhaps the sides.
static void add_unmade(Checker *checker, Check check, bool counts, char *reason) {
    bool of_baseline = set_has(check.invariances, INVARIANCE_BASELINE);
    check_set(&check, of_baseline ? RESULT_NO_BASELINE : RESULT_NOT_RUN, reason);
    if (!counts)
        check.status = STATUS_PASSED;
    add(checker, check);
}

static Side side_of(const Checker *checker, const PointResult *point, size_t repeat) {
    return (Side){checker->verification->results, checker->problem, point,
                  &point->launches[repeat]};
}

// For a launch that no comparison looks at. Returns whether it has a fault.
static bool add_own_fault(Checker *checker, Side side) {
    Check check = {.invariances = set_of(INVARIANCE_RERUN), .found = side};
    check_judge(&check);
    if (check.result != RESULT_PASSED)
        add(checker, check);
    return check.result != RESULT_PASSED;
}

// Across partitions the coupled solver is compared by its converged answers. Without them the
// invariance is not run, and each launch that missed its tolerance is a failure of its own.
static bool skip_unconverged_partitions(Checker *checker, InvarianceSet invariances, Side expected,
                                        Side found) {
    bool is_coupled =
        strcmp(record_text(checker->problem->settings, "flow.equations"), "incompressible") == 0;
    if (!is_coupled || !(invariances & (set_of(INVARIANCE_RANKS) | set_of(INVARIANCE_PARTITION))) ||
        !(expected.launch->is_unconverged || found.launch->is_unconverged))
        return false;
    add_unmade(checker, (Check){.invariances = invariances, .expected = expected, .found = found},
               true, format_text(UNCONVERGED_PARTITIONS));
    if (!add_own_fault(checker, found))
        add_own_fault(checker, expected);
    return true;
}

static void compare(Checker *checker, InvarianceSet invariances, Side expected, Side found) {
    if (skip_unconverged_partitions(checker, invariances, expected, found))
        return;
    Check check = {.invariances = invariances, .expected = expected, .found = found};
    check_judge(&check);
    for (Invariance at = 0; check.result == RESULT_PASSED && !check.search && at < INVARIANCE_COUNT;
         at++) {
        const char *why = set_has(invariances, at)
                              ? why_agreement_is_idle(at, expected.launch->run, found.launch->run)
                              : nullptr;
        if (!why)
            continue;
        check.invariances &= ~set_of(at);
        add_unmade(checker,
                   (Check){.invariances = set_of(at), .expected = expected, .found = found},
                   invariance_must_run(at, checker->required), format_text("%s", why));
    }
    if (!check.invariances)
        check.invariances = set_of(INVARIANCE_RERUN);
    add(checker, check);
}

static void compare_points(Checker *checker) {
    const ProblemResult *problem = checker->problem;
    size_t launches = 0;
    for (const PointResult *point = problem->points; point < problem->points + problem->point_count;
         point++) {
        const PointResult *partner = point->outside ? nullptr : point_partner(problem, point);
        if (partner)
            compare(checker, points_differ_in(partner, point), side_of(checker, partner, 0),
                    side_of(checker, point, 0));
        for (size_t repeat = 0; repeat < point->launch_count; repeat++) {
            launches += !point->outside;
            if (point->outside && !point->launches[repeat].run)
                add_own_fault(checker, side_of(checker, point, repeat));
            else if (!point->outside && repeat > 0)
                compare(checker, set_of(INVARIANCE_RERUN), side_of(checker, point, 0),
                        side_of(checker, point, repeat));
        }
    }
    Side lone = side_of(checker, problem->points, 0);
    if (launches == 1 && !add_own_fault(checker, lone) && !checker->baseline[0])
        add_unmade(checker, (Check){.invariances = set_of(INVARIANCE_RERUN), .found = lone}, true,
                   format_text("there is no other run of this problem to compare with"));
}

static void compare_with_baseline(Checker *checker) {
    const Baseline *baseline = &checker->verification->baseline;
    const ProblemResult *stored = baseline_find(baseline, checker->problem);
    const PointResult *point = baseline_point(checker->problem);
    InvarianceSet invariance = set_of(INVARIANCE_BASELINE);
    if (stored)
        compare(checker, invariance,
                (Side){&baseline->results, stored, stored->points, stored->points->launches},
                side_of(checker, point ? point : checker->problem->points, 0));
    else
        add_unmade(checker, (Check){.invariances = invariance}, true,
                   format_text(baseline->record ? "the baseline in %s does not have this problem"
                                                : "none has been accepted into %s yet",
                               checker->baseline));
}

static const char *why_unasked(Invariance invariance) {
    return invariance == INVARIANCE_BASELINE ? "no --baseline was given"
           : invariance == INVARIANCE_GPU    ? "no run was on a real GPU"
                                             : "the study does not vary it";
}

static void check_problem(Checker *checker) {
    const json_t *record = checker->problem->record;
    checker->required = invariances_from_json(json_object_get(record, "required"));
    checker->met = 0;
    compare_points(checker);
    if (checker->baseline[0])
        compare_with_baseline(checker);
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++) {
        const char *why = record_text(json_object_get(record, "omitted"), invariance_name(at));
        if (why[0] || set_has(checker->required & ~checker->met, at))
            add_unmade(checker, (Check){.invariances = set_of(at)},
                       invariance_must_run(at, checker->required),
                       format_text("%s", why[0] ? why : why_unasked(at)));
    }
}

bool verification_make(const Results *results, Verification *verification, Error *error) {
    *verification = (Verification){.results = results};
    if (!baseline_read_copy(results->folder, &verification->baseline, error))
        return false;
    Checker checker = {
        .verification = verification,
        .baseline = record_text(json_object_get(results->study, "verification"), "baseline")};
    InvarianceSet met = 0;
    for (size_t at = 0; at < results->problem_count; at++) {
        checker.problem = &results->problems[at];
        check_problem(&checker);
        met |= checker.met;
    }
    checker.problem = nullptr;
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        if (!set_has(met, at))
            add_unmade(&checker, (Check){.invariances = set_of(at)}, false,
                       format_text("%s", why_unasked(at)));
    return true;
}

void verification_free(Verification *verification) {
    for (size_t at = 0; at < verification->count; at++)
        check_free(&verification->checks[at]);
    free(verification->checks);
    baseline_free(&verification->baseline);
}
