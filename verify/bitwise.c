#include "verify/bitwise.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "solver/trace/names.h"
#include "verify/agreement.h"
#include "verify/system/files.h"

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[VERDICT_COUNT] = {
        [VERDICT_REFERENCE] = "reference",    [VERDICT_IDENTICAL] = "identical",
        [VERDICT_UNCHECKED] = "unchecked",    [VERDICT_NOT_RUN] = "not run",
        [VERDICT_FAILED] = "failed",          [VERDICT_DIFFERS] = "differs",
        [VERDICT_OUTSIDE] = "outside",        [VERDICT_CLOSE] = "close",
        [VERDICT_UNCONVERGED] = NOT_CONVERGED};
    return NAMES[verdict];
}

static const char *launch_hash(const LaunchResult *launch, const char *key) {
    bool of_first_leg = launch->first_leg && strcmp(key, "initial_hash") == 0;
    return record_text(of_first_leg ? launch->first_leg : launch->run, key);
}

// The step at which it restarted, or -1.
static long long seam_of(const LaunchResult *launch) {
    return launch->first_leg ? (long long)record_number(launch->first_leg, "steps") : -1;
}

// Rows start with their step.
static void add_rows(const char *folder, const char *file, bool with_header, long long skipped,
                     Words *rows) {
    char *text = file_read(folder, file);
    Words lines = {};
    words_split(&lines, text ? text : "", "\n");
    for (size_t at = 0; at < lines.count; at++) {
        const char *line = lines.items[at];
        if (isdigit((unsigned char)line[0]) ? strtoll(line, nullptr, 10) != skipped : with_header)
            words_add(rows, line);
    }
    words_free(&lines);
    free(text);
}

static void add_first_leg_rows(const LaunchResult *launch, const char *file, long long skipped,
                               Words *rows) {
    char *folder = format_text("%s/" FIRST_LEG_FOLDER, launch->folder);
    add_rows(folder, file, true, skipped, rows);
    free(folder);
}

static Words launch_rows(const LaunchResult *launch, const char *file, long long skipped) {
    Words rows = {};
    if (launch->first_leg)
        add_first_leg_rows(launch, file, seam_of(launch), &rows);
    add_rows(launch->folder, file, !launch->first_leg, skipped, &rows);
    return rows;
}

static size_t rows_in_common(const Words *a, const Words *b) {
    size_t count = 0;
    while (count < a->count && count < b->count && strcmp(a->items[count], b->items[count]) == 0)
        count++;
    return count;
}

static char *history_difference(const LaunchResult *reference, const LaunchResult *launch) {
    // Each leg has a row at the restart, which a run in one piece may lack.
    long long seam = launch->first_leg ? seam_of(launch) : seam_of(reference);
    Words expected = launch_rows(reference, HISTORY_FILE, seam);
    Words found = launch_rows(launch, HISTORY_FILE, seam);
    size_t same = rows_in_common(&expected, &found);
    char *difference = nullptr;
    if (expected.count == 0 || found.count == 0)
        difference = format_text(HISTORY_FILE " is empty or cannot be read");
    else if (same < expected.count || same < found.count)
        difference = format_text("first difference: " HISTORY_FILE ", line %zu", same + 1);
    words_free(&expected);
    words_free(&found);
    return difference;
}

// A wrong bit may be rounded away before the last step. results_read has validated the files; a
// launch with trace.hashes = no has none.
static char *step_difference(const LaunchResult *reference, const LaunchResult *launch) {
    Words expected = launch_rows(reference, STEP_HASHES_FILE, -1);
    Words found = launch_rows(launch, STEP_HASHES_FILE, -1);
    size_t same = rows_in_common(&expected, &found);
    char *difference = same > 0 && same < expected.count && same < found.count
                           ? format_text("first difference: the state after step %lld",
                                         strtoll(found.items[same], nullptr, 10))
                           : nullptr;
    words_free(&expected);
    words_free(&found);
    return difference;
}

char *launch_difference(const LaunchResult *reference, const LaunchResult *launch) {
    for (int at = 0; at < RUN_HASH_COUNT; at++) {
        const RunHash *hash = &RUN_HASHES[at];
        const char *expected = launch_hash(reference, hash->key);
        const char *found = launch_hash(launch, hash->key);
        if (!expected[0] || strcmp(expected, found) != 0) // two missing hashes do not agree
            return format_text("first difference: the %s (%s is %s; the reference has %s)",
                               hash->subject, hash->key, found, expected);
    }
    char *difference = step_difference(reference, launch);
    return difference ? difference : history_difference(reference, launch);
}

bool first_leg_agrees(const LaunchResult *launch, const LaunchResult *other) {
    Words leg = {};
    add_first_leg_rows(launch, STEP_HASHES_FILE, -1, &leg);
    Words whole = launch_rows(other, STEP_HASHES_FILE, -1);
    size_t same = rows_in_common(&leg, &whole);
    bool agrees = same == 0 || same == leg.count;
    words_free(&leg);
    words_free(&whole);
    return agrees;
}

unsigned launch_fingerprint(const LaunchResult *launch) {
    const char *const files[] = {HISTORY_FILE, STEP_HASHES_FILE};
    XXH32_hash_t print = 0;
    for (int at = 0; at < RUN_HASH_COUNT; at++) {
        const char *hash = launch_hash(launch, RUN_HASHES[at].key);
        print = XXH32(hash, strlen(hash), print);
    }
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        Words rows = launch_rows(launch, files[file], -1);
        for (size_t at = 0; at < rows.count; at++)
            print = XXH32(rows.items[at], strlen(rows.items[at]), print);
        words_free(&rows);
    }
    return print;
}

// Records of release 0.2.1 have no state_change.
static bool has_only_rounding_change(const LaunchResult *launch) {
    static constexpr double ROUNDING_PER_STEP = 1024 * DBL_EPSILON;
    double change = record_number(launch->run, "state_change") +
                    record_number(launch->first_leg, "state_change");
    return json_object_get(launch->run, "state_change") &&
           change <= ROUNDING_PER_STEP * record_number(launch->run, "steps");
}

const char *launch_emptiness(const LaunchResult *launch) {
    if (record_number(launch->run, "steps") < 1)
        return "no step was taken";
    if (strcmp(launch_hash(launch, "initial_hash"), launch_hash(launch, "state_hash")) == 0)
        return "the flow did not move: the final state is the initial one";
    if (has_only_rounding_change(launch))
        return "the flow did not move: the final state is the initial one, up to rounding error";
    return nullptr;
}

// Why agreement among the problem's launches would prove nothing, or null if it does.
static const char *why_check_is_empty(const ProblemResult *problem) {
    size_t completed = 0;
    for (size_t at = 0; at < problem->point_count; at++)
        for (size_t launch = 0; launch < problem->points[at].launch_count; launch++)
            completed += problem->points[at].launches[launch].run && !problem->points[at].outside;
    if (completed < 2)
        return "there is no other run of this problem to compare with";
    return launch_emptiness(problem->reference);
}

// Keeps the gravest verdict. Takes ownership of `reason`.
static void judge(PointResult *point, Verdict verdict, char *reason) {
    if (verdict <= point->verdict) {
        free(reason);
        return;
    }
    free(point->reason);
    point->verdict = verdict;
    point->reason = reason;
}

static void check_point(const ProblemResult *problem, const char *why_empty, PointResult *point) {
    point->verdict = point->outside ? VERDICT_OUTSIDE : VERDICT_IDENTICAL;
    bool holds_reference = false;
    for (size_t at = 0; at < point->launch_count; at++) {
        const LaunchResult *launch = &point->launches[at];
        if (!launch->run) {
            judge(point,
                  launch->status == STATUS_NOT_RUN ? VERDICT_NOT_RUN
                  : launch->is_unconverged         ? VERDICT_UNCONVERGED
                                                   : VERDICT_FAILED,
                  format_text("%s", launch->cause));
        } else if (launch == problem->reference) {
            holds_reference = true;
        } else if (!point->outside) {
            const LaunchResult *model = problem->reference;
            if (launches_agree_by_tolerance(model, launch)) {
                char *reason = nullptr;
                Verdict verdict = agreement_judge(model, launch, &reason);
                judge(point, verdict, reason);
                model = point->launches->run ? point->launches : launch; // reruns are still exact
            }
            char *difference = launch_difference(model, launch);
            judge(point, difference ? VERDICT_DIFFERS : VERDICT_IDENTICAL, difference);
        }
    }
    if (why_empty && !point->outside)
        judge(point, VERDICT_UNCHECKED, format_text("%s", why_empty));
    if (holds_reference && point->verdict == VERDICT_IDENTICAL)
        point->verdict = VERDICT_REFERENCE;
}

Status status_graver(Status a, Status b) {
    return a == STATUS_PASSED || (b != STATUS_PASSED && b < a) ? b : a;
}

Tally bitwise_check(Results *results) {
    Tally tally = {};
    for (size_t index = 0; index < results->problem_count; index++) {
        const ProblemResult *problem = &results->problems[index];
        const char *why_empty = why_check_is_empty(problem);
        for (size_t at = 0; at < problem->point_count; at++) {
            PointResult *point = &problem->points[at];
            check_point(problem, why_empty, point);
            tally.points++;
            tally.with[point->verdict]++;
            for (size_t launch = 0; launch < point->launch_count; launch++)
                tally.status = status_graver(tally.status, point->launches[launch].status);
        }
    }
    if (tally.with[VERDICT_DIFFERS] > 0)
        tally.status = STATUS_CHECK_FAILED;
    return tally;
}
