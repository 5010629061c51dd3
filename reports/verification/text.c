#include <stdlib.h>
#include <string.h>

#include "reports/verification/verification.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/search/search.h"

char *check_invariances(const Check *check) {
    Words names = {};
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        if (set_has(check->invariances, at))
            words_add(&names, invariance_name(at));
    char *list = words_join(&names, ", ");
    words_free(&names);
    return list;
}

Table invariance_table(const Verification *verification) {
    static const char *const HEADINGS[] = {"invariance", "varies", "agreed", RESULT_HEADING};
    Table table = {.labels = 2};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++) {
        Standing standing = verification_standing(verification, set_of(at));
        const Check *gravest = standing.gravest;
        bool untried = standing.passed == 0 && gravest->result <= RESULT_NOT_RUN;
        words_add(&table.cells, invariance_name(at));
        words_add(&table.cells, invariance_meaning(at));
        words_take(&table.cells, untried
                                     ? format_text("-")
                                     : format_text("%zu of %zu", standing.passed, standing.checks));
        words_add(&table.cells, result_name(gravest->result));
        if (standing.tolerated > 0)
            words_take(&table.notes, format_text("%s: %zu agreed only within the tolerance.",
                                                 invariance_name(at), standing.tolerated));
        // The graver ones are listed one by one.
        if (gravest->result != RESULT_PASSED && gravest->result <= RESULT_NOT_RUN &&
            gravest->problem)
            words_take(
                &table.notes,
                format_text("%s: %s (%s).", invariance_name(at), gravest->reason,
                            standing.status == STATUS_PASSED ? "not required" : "exit code 4"));
    }
    Words unasked = {};
    for (size_t at = 0; at < verification->count; at++)
        if (!verification->checks[at].problem)
            words_take(&unasked, check_invariances(&verification->checks[at]));
    char *list = words_join(&unasked, ", ");
    if (unasked.count > 0)
        words_take(&table.notes, format_text("Not asked for: %s.", list));
    free(list);
    words_free(&unasked);
    if (verification->baseline.record) {
        char *baseline = baseline_describe(verification->baseline.record);
        words_take(&table.notes, format_text("The baseline is %s", baseline));
        free(baseline);
    }
    return table;
}

bool introduces_finding(const Verification *verification, const Check *check) {
    for (const Check *earlier = verification->checks; check->finding && earlier < check; earlier++)
        if (earlier->search && strcmp(earlier->search, check->search) == 0)
            return false;
    return check->finding != nullptr;
}

static void print_fault(const Verification *verification, const Check *check) {
    char *invariances = check_invariances(check);
    char *name = check_describe(check);
    printf("\n%s (%s): %s\n", result_name(check->result), invariances, name);
    if (introduces_finding(verification, check))
        mismatch_print(check->finding, stdout);
    else
        printf("  %s\n", check->reason);
    if (check->finding)
        printf("  See %s/%s\n", verification->results->folder, check->search);
    free(name);
    free(invariances);
}

void verification_print(const Verification *verification) {
    size_t faults = 0;
    for (size_t at = 0; at < verification->count; at++) {
        const Check *check = &verification->checks[at];
        if ((check->result >= RESULT_FAILED || check->search) && faults++ < MOST_FAULTS_SHOWN)
            print_fault(verification, check);
    }
    if (faults > MOST_FAULTS_SHOWN)
        printf("\n%zu more are in %s.\n", faults - MOST_FAULTS_SHOWN, VERIFY_RECORD.file);
    putchar('\n');
    Table table = invariance_table(verification);
    table_print(&table);
    table_free(&table);
    char *summary = verification_summary(verification);
    printf("\n%s\n", summary);
    free(summary);
}
