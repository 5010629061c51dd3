#include "reports/study/report.h"

#include <stdio.h>

#include "reports/exports/exports.h"
#include "reports/study/acceptance.h"
#include "reports/study/study_page.h"
#include "reports/study/terminal.h"
#include "reports/verification/verification.h"
#include "verify/system/files.h"

// `verification` may be null.
static bool report_timings(Results *results, const Verification *verification,
                           const char *templates, Status *status, Error *error) {
    Tally tally = bitwise_check(results);
    Analysis analysis = analysis_make(results);
    // Those of generated configurations would bury the verdict.
    if (!verification || !json_is_true(json_object_get(results->study, "generated")))
        terminal_print_study(&analysis, verification ? nullptr : &tally);
    json_t *acceptance = acceptance_judge(&analysis);
    acceptance_print(acceptance);
    bool made = csv_write(&analysis, error) && summary_write(&analysis, error) &&
                acceptance_write(results->folder, acceptance, error) &&
                study_page_write(&analysis, &tally, verification, acceptance, templates, error);
    analysis_free(&analysis);
    // A verification has its own account of the bits.
    *status =
        status_graver(verification ? STATUS_PASSED : tally.status, acceptance_status(acceptance));
    json_decref(acceptance);
    return made;
}

static bool report_verification(Results *results, const char *templates, Status *status,
                                Error *error) {
    Verification verification;
    bool made = verification_make(results, &verification, error) &&
                report_timings(results, &verification, templates, status, error);
    if (made) {
        verification_print(&verification);
        *status =
            status_graver(*status, verification_standing(&verification, ALL_INVARIANCES).status);
        made = verification_write(&verification, error) && junit_write(&verification, error) &&
               verification_page_write(&verification, templates, error);
    }
    verification_free(&verification);
    return made;
}

bool report_make(const char *folder, const char *templates, Status *status, Error *error) {
    Results results;
    bool made =
        results_read(folder, &results, error) &&
        (is_verification(&results) ? report_verification(&results, templates, status, error)
                                   : report_timings(&results, nullptr, templates, status, error));
    if (made)
        printf("Report: %s/%s\n", folder,
               is_verification(&results) ? VERIFICATION_PAGE : REPORT_PAGE);
    results_free(&results);
    return made;
}

bool report_withdraw_verdict(const char *folder, Error *error) {
    return remove_owned_files(folder, JUNIT_FILE, error) &&
           remove_owned_files(folder, VERIFICATION_PAGE, error) &&
           remove_owned_files(folder, VERIFY_RECORD.file, error);
}
