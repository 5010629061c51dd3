// The report's numbers as CSV and JSON files, in seconds, bytes and fractions of one.
#pragma once

#include "reports/analysis/analysis.h"

bool csv_write(const Analysis *analysis, Error *error);
bool summary_write(const Analysis *analysis, Error *error);

// The keys of run.json that give a problem's size.
enum { SIZE_KEY_COUNT = 6 };
extern const char *const SIZE_KEYS[SIZE_KEY_COUNT];
