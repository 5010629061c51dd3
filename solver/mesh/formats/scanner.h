// Reads words, numbers and bytes from a file, gzipped or not. Every rank streams the whole file and
// keeps a share of its items. Errors stick: after the first, the scanner acts as at the end of the
// file and returns zeros, so a reader need only stop its loops on `scanner_ok`.
#pragma once

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

#include "solver/base/error.h"

typedef struct {
    MPI_Comm comm;
    const char *path;
    Error *error;
    gzFile file;
    char *buffer;
    char *next, *end; // the unread part of the buffer; a zero byte follows it
    bool drained;     // the file has no more than the buffer holds
    bool swapped;     // binary data is in the other byte order
    long line;        // 0 once binary data has been read
    int64_t capacity; // an upper bound on the unpacked size, in bytes
    int ranks, wait;  // items to pass before this rank keeps one
} Scanner;

// Close the scanner even if this fails.
bool scanner_open(Scanner *scanner, MPI_Comm comm, const char *path, Error *error);
void scanner_close(Scanner *scanner);

static inline bool scanner_ok(const Scanner *scanner) {
    return scanner->error->status == STATUS_PASSED;
}

// Bad input at the current line.
#define scanner_fail(scanner, ...)                                                                 \
    error_set_at((scanner)->error, (scanner)->path, (scanner)->line, __VA_ARGS__)

// Deals items out in turn: true on exactly one rank for each call.
static inline bool scanner_keeps(Scanner *scanner) {
    if (scanner->wait-- > 0)
        return false;
    scanner->wait = scanner->ranks - 1;
    return true;
}

// False at the end of the file. Takes nothing.
bool scanner_has_more(Scanner *scanner);
// Skips white space and returns the next character without taking it, or EOF.
int scan_peek(Scanner *scanner);
// Takes the next character, white space included; EOF is an error.
int scan_character(Scanner *scanner);
// Take `text` if it comes next, after white space, in any letter case.
bool scan_accept(Scanner *scanner, const char *text);
void scan_expect(Scanner *scanner, const char *text);
// Takes everything up to the end of `text`, which may lie beyond binary data.
void scan_past(Scanner *scanner, const char *text);

// Skips blanks; true if the line has no more.
bool scan_line_ends(Scanner *scanner);
// Takes the rest of the line. `text` gets it without the blanks at its ends, cut to `size` - 1.
void scan_line(Scanner *scanner, char *text, size_t size);
void scan_skip_line(Scanner *scanner);

// Up to white space or a parenthesis, or between double quotes. Cut to `size` - 1 characters.
void scan_word(Scanner *scanner, char *word, size_t size);
// `base` is 10 or 16.
int64_t scan_integer(Scanner *scanner, int base);
// Finite and exactly rounded.
double scan_real(Scanner *scanner);
// Passes a number that another rank converts and checks.
void scan_skip_real(Scanner *scanner);

// `bytes` is 4 or 8.
int64_t scan_binary_integer(Scanner *scanner, int bytes);
double scan_binary_real(Scanner *scanner, int bytes);

// Returns `count`, or 0 and an error if the file cannot hold that many `items`, each of which takes
// at least `bytes`.
int64_t scanner_check_count(Scanner *scanner, int64_t count, int bytes, const char *items);
