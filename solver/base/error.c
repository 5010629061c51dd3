#include "solver/base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "solver/base/refusals.h"

void error_set(Error *error, Status status, const char *format, ...) {
    if (error->status != STATUS_PASSED)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_set_at(Error *error, const char *file, long line, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0)
        error_set(error, STATUS_BAD_INPUT, "%s:%ld: %s", file, line, cause);
    else
        error_set(error, STATUS_BAD_INPUT, "%s: %s", file, cause);
}

int error_report(const Error *error) {
    if (error->status != STATUS_PASSED)
        fprintf(stderr, "lockstep: %s\n", refusals_get_full_message(error));
    return (int)error->status;
}
