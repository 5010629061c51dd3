// A finding as a page of its own.
#pragma once

#include "verify/records.h"

#define MISMATCH_PAGE "mismatch.html"

bool mismatch_page_write(const json_t *finding, const char *folder, const char *templates,
                         Error *error);
