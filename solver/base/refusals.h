// Collects every unsupported input of a case, so that one run reports them all.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"

// Start from `(RefusalList){}`.
typedef struct {
    char **messages; // [count], each "file:line: cause", without duplicates
    size_t count, capacity;
} RefusalList;

// Appends "file:line: cause". Line 0 omits the line number.
[[gnu::format(printf, 4, 5)]] void refusals_add(RefusalList *list, const char *file, long line,
                                                const char *format, ...);

// If `error` is set, moves its message to the list and clears it, so that reading can continue.
// Returns true if it was not set.
bool refusals_collect_error(RefusalList *list, Error *error);

// Frees the list. Returns true if it was empty and `error` is not set. Otherwise `error` becomes
// STATUS_BAD_INPUT with one line per refusal; a message that it already has is the last line.
bool refusals_finish(RefusalList *list, Error *error);

// The message of `error`, untruncated. A list that exceeds Error.message is abbreviated there; the
// full text of the latest such list is retained per thread, and error_report prints it.
const char *refusals_get_full_message(const Error *error);
