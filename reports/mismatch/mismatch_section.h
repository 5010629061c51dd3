// What the search for a mismatch found.
#pragma once

#include <jansson.h>

#include "reports/page/page.h"

// `finding` is a MISMATCH_RECORD. `anchor` also names the figure, so it holds only lower-case
// letters, digits and hyphens, and is used once in a page.
void mismatch_section(Page *page, const char *anchor, const char *heading, const json_t *finding);
