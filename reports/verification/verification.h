// A verification, for the terminal, the browser and a CI system.
#pragma once

#include "reports/page/page.h"
#include "verify/invariances/verification.h"

#define REPORT_PAGE "report.html"
#define VERIFICATION_PAGE "verification.html"
#define JUNIT_FILE "junit.xml"

// Where a study has thousands of faults, the first tell the story, and JUnit has them all.
enum { MOST_FAULTS_SHOWN = 40 };

void verification_print(const Verification *verification);
bool verification_page_write(const Verification *verification, const char *templates, Error *error);
bool junit_write(const Verification *verification, Error *error);

// The summary, as a page's section.
void verification_headline(Page *page, const Verification *verification);

// A row for each invariance, and notes on those that did not pass.
Table invariance_table(const Verification *verification);

// Whether it is the first of the checks that share a finding.
bool introduces_finding(const Verification *verification, const Check *check);

// Such as "layout, ranks". Release with free().
char *check_invariances(const Check *check);
