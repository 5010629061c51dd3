// A user's text as a field of a CSV file.
#pragma once

#include <stdio.h>

// In quotes. Text that a spreadsheet would evaluate gets a leading apostrophe.
void write_csv_text(FILE *stream, const char *text);
// Whether it may stand as it is instead.
bool csv_text_is_plain(const char *text);
