// Errors travel up to `main` as values. A function that can fail returns false and fills an Error.
#pragma once

// These are the exit codes of every executable.
typedef enum {
    STATUS_PASSED = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_RUN_FAILED = 3,
    STATUS_NOT_RUN = 4,
} Status;

typedef struct {
    Status status; // STATUS_PASSED while nothing has failed
    char message[2048];
} Error;

// Both keep the first error if one is already set.
[[gnu::format(printf, 3, 4)]] void error_set(Error *error, Status status, const char *format, ...);
// Bad input, as "file:line: cause". Line 0 leaves the line out.
[[gnu::format(printf, 4, 5)]] void error_set_at(Error *error, const char *file, long line,
                                                const char *format, ...);

// For `return fail(...)`. Macros, so that static analysis sees the false.
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_at(...) (error_set_at(__VA_ARGS__), false)

// Prints the message, if any, to standard error and returns the exit code.
int error_report(const Error *error);
