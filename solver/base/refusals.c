#include "solver/base/refusals.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

// Error is copied by value and broadcast between ranks, so it cannot own a heap buffer.
static thread_local struct {
    char *abbreviated, *full;
} latest_overflow;

static void append_message(RefusalList *list, const char *message) {
    for (size_t index = 0; index < list->count; index++)
        if (strcmp(list->messages[index], message) == 0)
            return;
    RESERVE(list->messages, list->capacity, list->count + 1);
    list->messages[list->count++] = format_text("%s", message);
}

void refusals_add(RefusalList *list, const char *file, long line, const char *format, ...) {
    Error error = {};
    char cause[sizeof error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set_at(&error, file, line, "%s", cause);
    append_message(list, error.message);
}

bool refusals_collect_error(RefusalList *list, Error *error) {
    if (error->status == STATUS_PASSED)
        return true;
    append_message(list, error->message);
    *error = (Error){};
    return false;
}

static char *join_messages(const RefusalList *list) {
    char *joined = nullptr;
    size_t length = 0;
    FILE *stream = open_memstream(&joined, &length);
    if (!stream)
        out_of_memory(BUFSIZ);
    fprintf(stream, "%zu inputs are refused:", list->count);
    for (size_t index = 0; index < list->count; index++)
        fprintf(stream, "\n  %s", list->messages[index]);
    if (fclose(stream) != 0)
        out_of_memory(length);
    return joined;
}

// Takes ownership of `full`.
static void set_list_message(Error *error, char *full) {
    static const char ELLIPSIS[] = "\n  ...";
    if (strlen(full) < sizeof error->message) {
        error_set(error, STATUS_BAD_INPUT, "%s", full);
        free(full);
        return;
    }
    int length = (int)(sizeof error->message - sizeof ELLIPSIS);
    while (full[length] != '\n')
        length--;
    error_set(error, STATUS_BAD_INPUT, "%.*s%s", length, full, ELLIPSIS);
    free(latest_overflow.abbreviated);
    free(latest_overflow.full);
    latest_overflow.abbreviated = format_text("%s", error->message);
    latest_overflow.full = full;
}

bool refusals_finish(RefusalList *list, Error *error) {
    if (list->count > 0)
        refusals_collect_error(list, error);
    if (list->count == 1)
        error_set(error, STATUS_BAD_INPUT, "%s", list->messages[0]);
    else if (list->count > 1)
        set_list_message(error, join_messages(list));
    for (size_t index = 0; index < list->count; index++)
        free(list->messages[index]);
    free((void *)list->messages);
    *list = (RefusalList){};
    return error->status == STATUS_PASSED;
}

const char *refusals_get_full_message(const Error *error) {
    return latest_overflow.full && strcmp(error->message, latest_overflow.abbreviated) == 0
               ? latest_overflow.full
               : error->message;
}
