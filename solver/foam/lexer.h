// The tokens of an OpenFOAM file, gzipped or not. Errors stick: after the first, every token is
// the end of the file.
#pragma once

#include <stdint.h>
#include <zlib.h>

#include "solver/base/error.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD, // macros and directives too
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_MARK, // one of ( ) { } ] ; and, in an argument list, , and =
    TOKEN_UNIT, // dimensions or units, with their square brackets
    TOKEN_LIST, // in a dictionary: the values of a field, which stay in their file
} TokenKind;

// How lists are stored, as the file's header says.
typedef struct {
    bool binary, swapped;
    int label_bytes, scalar_bytes;
} Encoding;

enum { LONGEST_TOKEN = 4096 };

typedef struct {
    gzFile file;
    char *path;
    long line;
    Encoding encoding;
    Error *error;
    bool in_arguments; // of a directive: name(key=value, ...)
    TokenKind kind;    // of the latest token
    double number;
    char text[LONGEST_TOKEN];
} Lexer;

// `path` or, failing that, `path`.gz; null if neither is a file. Release with free().
char *foam_file_at(const char *path);

// Close the lexer even if this fails.
bool lexer_open(Lexer *lexer, const char *path, Error *error);
void lexer_close(Lexer *lexer);

static inline bool lexer_ok(const Lexer *lexer) {
    return lexer->error->status == STATUS_PASSED;
}

#define lexer_fail(lexer, ...) fail_at((lexer)->error, (lexer)->path, (lexer)->line, __VA_ARGS__)

TokenKind lexer_next(Lexer *lexer);
// The first character of the next token, or EOF. Takes only the space and comments before it.
int lexer_peek(Lexer *lexer);

static inline bool lexer_is_at(const Lexer *lexer, char mark) {
    return lexer->kind == TOKEN_MARK && lexer->text[0] == mark;
}

// Each takes the next token, which must be of its kind.
bool lexer_expect(Lexer *lexer, char mark);
double lexer_real(Lexer *lexer);
int64_t lexer_count(Lexer *lexer); // not negative

// For `return lexer_unexpected(...)`, about the latest token.
bool lexer_unexpected(Lexer *lexer, const char *expected);
