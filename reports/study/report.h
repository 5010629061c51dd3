// Checks a study's stored records, prints the results and writes the report beside them.
#pragma once

#include "verify/bitwise.h"

// Returns false only if no report could be made; what the results deserve is in `status`.
bool report_make(const char *folder, const char *templates, Status *status, Error *error);

// Removes an earlier verification's verdict, so that a kill cannot leave it beside newer records.
bool report_withdraw_verdict(const char *folder, Error *error);
