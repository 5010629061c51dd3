// A study's report as one page.
#pragma once

#include "reports/analysis/analysis.h"
#include "verify/bitwise.h"
#include "verify/invariances/verification.h"

// `verification` and `acceptance` may be null.
bool study_page_write(const Analysis *analysis, const Tally *tally,
                      const Verification *verification, const json_t *acceptance,
                      const char *templates, Error *error);
