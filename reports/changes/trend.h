// The history of nightly runs, for people and programs to read. `nights` is as bench/history has
// it.
#pragma once

#include "reports/page/table.h"
#include "verify/records.h"

#define TREND_PAGE "trend.html"

// The last `most` nights, the newest first.
Table trend_table(const json_t *nights, size_t most);

// The last nights, and what the very last found.
void trend_print(const json_t *nights);

// Writes trend.csv and the page.
bool trend_store(const json_t *nights, const char *home, const char *templates, Error *error);

bool trend_page_write(const json_t *nights, const char *home, const char *templates, Error *error);

// What a night's comparison with `build` says of one row, such as "step", or null.
const json_t *trend_ratio(const json_t *night, const char *build, const char *configuration,
                          const char *row);
