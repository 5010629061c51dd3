#include <stdlib.h>

#include "reports/mismatch/mismatch_section.h"
#include "reports/verification/verification.h"
#include "solver/base/index.h"
#include "solver/base/memory.h"

enum { MOST_ROWS = 2000 };

void verification_headline(Page *page, const Verification *verification) {
    Result result = standing_result(verification_standing(verification, ALL_INVARIANCES));
    char *summary = verification_summary(verification);
    page_section(page, nullptr,
                 result == RESULT_PASSED   ? TONE_PASS
                 : result >= RESULT_FAILED ? TONE_FAIL
                                           : TONE_INCOMPLETE,
                 summary);
    free(summary);
}

static Table problem_matrix(const Verification *verification) {
    const Results *results = verification->results;
    Table table = {.labels = 1, .all_verdicts = true};
    words_add(&table.headings, "problem");
    for (Invariance at = 0; at < INVARIANCE_COUNT; at++)
        words_add(&table.headings, invariance_name(at));
    ProblemStandings *standings = verification_by_problem(verification);
    for (size_t problem = 0; problem < results->problem_count && problem < MOST_ROWS; problem++) {
        words_add(&table.cells, results->problems[problem].title);
        for (Invariance at = 0; at < INVARIANCE_COUNT; at++) {
            const Check *gravest = standings[problem][at].gravest;
            words_add(&table.cells, gravest ? result_name(gravest->result) : "-");
        }
    }
    free(standings);
    table_drop_empty_columns(&table);
    return table;
}

static void write_faults(Page *page, const Verification *verification) {
    size_t shown = 0;
    for (Result result = RESULT_DIFFERS; result > RESULT_PASSED; result--)
        for (size_t at = 0; at < verification->count && shown < MOST_FAULTS_SHOWN; at++) {
            const Check *check = &verification->checks[at];
            if (check->result != result || check->status == STATUS_PASSED)
                continue;
            if (shown++ == 0)
                page_section(page, nullptr, TONE_PLAIN, "What went wrong");
            char *invariances = check_invariances(check);
            char *name = check_describe(check);
            char *label = format_text("%s: %s", invariances, result_name(result));
            page_fact(page, label, name);
            page_fact(page, nullptr, check->reason);
            free(label);
            free(name);
            free(invariances);
        }
    if (shown == MOST_FAULTS_SHOWN)
        page_note(page, "Any others are in verify.json and " JUNIT_FILE ".");
}

static void write_findings(Page *page, const Verification *verification) {
    size_t shown = 0;
    for (size_t at = 0; at < verification->count && shown < MOST_FAULTS_SHOWN; at++) {
        const Check *check = &verification->checks[at];
        if (!introduces_finding(verification, check))
            continue;
        char *anchor = format_text("mismatch-%zu", ++shown);
        char *name = check_describe(check);
        char *where = format_text("The reruns and any difference field are in %s.", check->search);
        mismatch_section(page, anchor, name, check->finding);
        page_note(page, where);
        free(where);
        free(name);
        free(anchor);
    }
}

static Table comparison_table(const Verification *verification) {
    static const char *const HEADINGS[] = {"invariance", "comparison", RESULT_HEADING};
    Table table = {.labels = 2};
    table_add_headings(&table, HEADINGS, COUNT_OF(HEADINGS));
    for (size_t at = 0; at < verification->count && at < MOST_ROWS; at++) {
        const Check *check = &verification->checks[at];
        if (!check->expected.launch)
            continue;
        words_take(&table.cells, check_invariances(check));
        words_take(&table.cells, check_describe(check));
        words_add(&table.cells, result_name(check->result));
    }
    return table;
}

static void write_evidence(Page *page, const Verification *verification) {
    const Results *results = verification->results;
    page_section(page, nullptr, TONE_PLAIN, "Problems");
    Table table = problem_matrix(verification);
    page_table(page, &table);
    page_note(page,
              "Two launches agree if they have the same hashes of the mesh, the operators and "
              "the state at every step, and the same history.csv.");
    page_fold(page, "Every comparison");
    table = comparison_table(verification);
    page_table(page, &table);
    page_fold(page, "Hashes of the final states");
    for (size_t at = 0; at < results->problem_count && at < MOST_ROWS; at++)
        if (results->problems[at].reference)
            page_fact(page, results->problems[at].title,
                      record_text(results->problems[at].reference->run, "state_hash"));
}

bool verification_page_write(const Verification *verification, const char *templates,
                             Error *error) {
    const json_t *study = verification->results->study;
    char *subtitle = format_text("%s \u00b7 machine %s", record_text(study, "date"),
                                 record_text(study, "machine"));
    Page page;
    page_open(&page, (PageFrame){verification->results->folder, VERIFICATION_PAGE,
                                 MISMATCHES_FOLDER "/figures", templates, "Lockstep verification",
                                 record_text(study, "name"), subtitle});
    verification_headline(&page, verification);
    page_link(&page, REPORT_PAGE, "Report", "timings, settings and provenance of these runs.");
    page_section(&page, nullptr, TONE_PLAIN, "Invariances");
    Table table = invariance_table(verification);
    page_table(&page, &table);
    write_faults(&page, verification);
    write_findings(&page, verification);
    write_evidence(&page, verification);
    bool written = page_finish(&page, error);
    free(subtitle);
    return written;
}
