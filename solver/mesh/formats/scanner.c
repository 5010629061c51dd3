#include "solver/mesh/formats/scanner.h"

#include <byteswap.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

enum {
    BUFFER_SIZE = 1 << 18,
    LOOKAHEAD = 512, // no number or keyword is longer
    DEFLATE_MAX_RATIO = 1032,
};

static void refill(Scanner *scanner) {
    size_t kept = (size_t)(scanner->end - scanner->next);
    memmove(scanner->buffer, scanner->next, kept);
    int wanted = BUFFER_SIZE - (int)kept;
    int got = gzread(scanner->file, scanner->buffer + kept, (unsigned)wanted);
    scanner->next = scanner->buffer;
    scanner->end = scanner->buffer + kept + (got > 0 ? got : 0);
    *scanner->end = 0;
    scanner->drained = got < wanted;
}

// Makes LOOKAHEAD bytes available, or all that are left. False if there are none.
static inline bool look_ahead(Scanner *scanner) {
    if (scanner->end - scanner->next < LOOKAHEAD && !scanner->drained)
        refill(scanner);
    return scanner->next < scanner->end && scanner_ok(scanner);
}

// Reports a fault of the stream, if that is why it gives no more.
static void check_stream(Scanner *scanner) {
    int code = Z_OK;
    if (scanner->drained)
        gzerror(scanner->file, &code);
    if (code == Z_ERRNO)
        scanner_fail(scanner, "the file cannot be read");
    else if (code != Z_OK)
        scanner_fail(scanner, "the gzip data is %s", code == Z_BUF_ERROR ? "truncated" : "corrupt");
}

static inline bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool ends_word(char character) {
    return is_space(character) || character == '(' || character == ')' || !character;
}

static void fail_expecting(Scanner *scanner, const char *expected) {
    check_stream(scanner);
    if (!look_ahead(scanner)) {
        scanner_fail(scanner, "the file is truncated: it ends where %s should follow", expected);
        return;
    }
    int length = 0;
    while (length < 32 && scanner->next[length] > ' ' && scanner->next[length] <= '~')
        length++;
    if (length)
        scanner_fail(scanner, "expected %s but found \"%.*s\"", expected, length, scanner->next);
    else
        scanner_fail(scanner, "expected %s but found data that is not text", expected);
}

bool scanner_has_more(Scanner *scanner) {
    if (look_ahead(scanner))
        return true;
    check_stream(scanner);
    return false;
}

bool scanner_open(Scanner *scanner, MPI_Comm comm, const char *path, Error *error) {
    char *buffer = NEW(char, BUFFER_SIZE + 1);
    *scanner = (Scanner){.comm = comm,
                         .path = path,
                         .error = error,
                         .buffer = buffer,
                         .next = buffer,
                         .end = buffer,
                         .line = 1,
                         .ranks = comm_size(comm),
                         .wait = comm_rank(comm)};
    // Opening a pipe could wait for ever, and ranks could not share it.
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists && !S_ISREG(status.st_mode))
        return fail_at(error, path, 0, "the mesh is not a regular file");
    scanner->file = exists ? gzopen(path, "rb") : nullptr;
    if (!scanner->file)
        return fail_at(error, path, 0, "cannot open the mesh: %s", strerror(errno));
    gzbuffer(scanner->file, BUFFER_SIZE / 4);
    scanner->capacity = status.st_size * (gzdirect(scanner->file) ? 1 : DEFLATE_MAX_RATIO);
    return scanner_has_more(scanner) || fail_at(error, path, 0, "the mesh file is empty");
}

void scanner_close(Scanner *scanner) {
    if (scanner->file)
        gzclose(scanner->file);
    free(scanner->buffer);
}

static inline char take(Scanner *scanner) {
    scanner->line += *scanner->next == '\n' && scanner->line;
    return *scanner->next++;
}

static inline bool skip_space(Scanner *scanner) {
    // Most numbers follow a single blank.
    if (scanner->end - scanner->next > LOOKAHEAD && scanner->next[0] == ' ' &&
        scanner->next[1] > ' ' && scanner_ok(scanner)) {
        scanner->next++;
        return true;
    }
    while (look_ahead(scanner)) {
        if (!is_space(*scanner->next))
            return true;
        take(scanner);
    }
    check_stream(scanner);
    return false;
}

int scan_peek(Scanner *scanner) {
    return skip_space(scanner) ? (unsigned char)*scanner->next : EOF;
}

int scan_character(Scanner *scanner) {
    if (look_ahead(scanner))
        return (unsigned char)take(scanner);
    fail_expecting(scanner, "the rest of a section");
    return EOF;
}

bool scan_accept(Scanner *scanner, const char *text) {
    if (!skip_space(scanner) || strncasecmp(scanner->next, text, strlen(text)) != 0)
        return false;
    scanner->next += strlen(text);
    return true;
}

void scan_expect(Scanner *scanner, const char *text) {
    if (!scan_accept(scanner, text))
        fail_expecting(scanner, text);
}

void scan_past(Scanner *scanner, const char *text) {
    while (!scan_accept(scanner, text)) {
        if (!look_ahead(scanner)) {
            fail_expecting(scanner, text);
            return;
        }
        take(scanner);
    }
}

bool scan_line_ends(Scanner *scanner) {
    while (look_ahead(scanner) && *scanner->next != '\n') {
        if (!is_space(*scanner->next))
            return false;
        scanner->next++;
    }
    return true;
}

void scan_line(Scanner *scanner, char *text, size_t size) {
    size_t length = 0;
    scan_line_ends(scanner);
    for (char character; look_ahead(scanner) && (character = take(scanner)) != '\n';)
        if (length + 1 < size)
            text[length++] = character;
    while (length && is_space(text[length - 1]))
        length--;
    text[length] = 0;
}

void scan_skip_line(Scanner *scanner) {
    char nothing[1];
    scan_line(scanner, nothing, sizeof nothing);
}

void scan_word(Scanner *scanner, char *word, size_t size) {
    bool quoted = scan_accept(scanner, "\"");
    size_t length = 0;
    while (look_ahead(scanner) && (quoted ? *scanner->next != '"' && *scanner->next != '\n'
                                          : !ends_word(*scanner->next))) {
        char character = take(scanner);
        if (length + 1 < size)
            word[length++] = character;
    }
    word[length] = 0;
    if (quoted)
        scan_expect(scanner, "\"");
}

static inline unsigned digit_value(char character) {
    unsigned digit = (unsigned)character - '0';
    unsigned letter = ((unsigned)character | ' ') - 'a';
    return digit < 10 ? digit : letter < 6 ? letter + 10 : UINT8_MAX;
}

int64_t scan_integer(Scanner *scanner, int base) {
    if (skip_space(scanner)) {
        bool negative = *scanner->next == '-';
        char *first = scanner->next + (negative || *scanner->next == '+');
        char *last = first;
        uint64_t value = 0;
        for (unsigned digit; (digit = digit_value(*last)) < (unsigned)base; last++)
            value = value * (unsigned)base + digit;
        if (last > first && last - first <= (base == 16 ? 15 : 18) && ends_word(*last)) {
            scanner->next = last;
            return negative ? -(int64_t)value : (int64_t)value;
        }
    }
    fail_expecting(scanner, base == 16 ? "a hexadecimal integer" : "an integer");
    return 0;
}

double scan_real(Scanner *scanner) {
    if (skip_space(scanner)) {
        char *last = nullptr;
        double value = strtod(scanner->next, &last);
        if (last > scanner->next && (*last == 'D' || *last == 'd')) { // Fortran's exponent
            *last = 'e';
            value = strtod(scanner->next, &last);
        }
        if (last > scanner->next && ends_word(*last) && isfinite(value)) {
            scanner->next = last;
            return value;
        }
    }
    fail_expecting(scanner, "a finite number");
    return 0;
}

void scan_skip_real(Scanner *scanner) {
    if (!skip_space(scanner) || ends_word(*scanner->next))
        fail_expecting(scanner, "a finite number");
    while (!ends_word(*scanner->next))
        scanner->next++;
}

typedef union {
    int32_t integer4;
    int64_t integer8;
    float real4;
    double real8;
} Binary;

static Binary scan_binary(Scanner *scanner, int bytes) {
    Binary value = {.integer8 = 0};
    scanner->line = 0;
    if (look_ahead(scanner) && scanner->end - scanner->next >= bytes) {
        if (bytes == 4)
            memcpy(&value, scanner->next, 4);
        else
            memcpy(&value, scanner->next, 8);
        if (scanner->swapped && bytes == 4)
            value.integer4 = (int32_t)bswap_32((uint32_t)value.integer4);
        else if (scanner->swapped)
            value.integer8 = (int64_t)bswap_64((uint64_t)value.integer8);
        scanner->next += bytes;
    } else {
        scanner->next = scanner->end;
        fail_expecting(scanner, "more binary data");
    }
    return value;
}

int64_t scan_binary_integer(Scanner *scanner, int bytes) {
    Binary value = scan_binary(scanner, bytes);
    return bytes == 4 ? value.integer4 : value.integer8;
}

double scan_binary_real(Scanner *scanner, int bytes) {
    Binary value = scan_binary(scanner, bytes);
    double real = bytes == 4 ? value.real4 : value.real8;
    if (!isfinite(real))
        scanner_fail(scanner, "a binary number is not finite");
    return real;
}

int64_t scanner_check_count(Scanner *scanner, int64_t count, int bytes, const char *items) {
    if (count >= 0 && count <= scanner->capacity / bytes)
        return count;
    scanner_fail(scanner, "the file cannot hold the %" PRId64 " %s that it claims", count, items);
    return 0;
}
