// Judges a study's GPU runs by the criteria that their sections name. docs/gpu.md defines them.
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/page/page.h"

// The content of acceptance.json, or null if the study names no criteria. Release with json_decref.
json_t *acceptance_judge(const Analysis *analysis);

// All of these take null, which passes and shows nothing.
Status acceptance_status(const json_t *acceptance);
void acceptance_print(const json_t *acceptance);
void acceptance_section(Page *page, const json_t *acceptance);
bool acceptance_write(const char *folder, json_t *acceptance, Error *error);
