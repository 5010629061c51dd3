// A comparison of timings, as docs/comparing.md describes it, for people and programs to read.
#pragma once

#include "reports/page/table.h"
#include "verify/records.h"

#define COMPARISON_PAGE "comparison.html"
extern const RecordKind COMPARISON_RECORD;

void comparison_print(const json_t *comparison);

// Writes the record, the same rows as CSV, and the page.
bool comparison_store(json_t *comparison, const char *folder, const char *templates, Error *error);

// The rows of one entry of its `configurations`.
Table comparison_table(const json_t *configuration);

// How to read the tables. Release with free().
char *comparison_legend(const json_t *comparison);

bool comparison_page_write(const json_t *comparison, const char *folder, const char *templates,
                           Error *error);
