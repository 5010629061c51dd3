// A finding in words, for the terminal and for pages alike.
#pragma once

#include "verify/search/search.h"

// As much as is known of "step 3, stage 2, flux, side 1 of cell 17: energy, by 1 ULP". Release with
// free().
char *finding_place(const json_t *finding);

// Names and values, in turn.
Words finding_facts(const json_t *finding);

// An item of a list of texts, or "".
const char *listed_text(const json_t *object, const char *list, size_t index);
