#include "solver/foam/lexer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/memory.h"

char *foam_file_at(const char *path) {
    for (int zipped = 0; zipped < 2; zipped++) {
        char *candidate = format_text("%s%s", path, zipped ? ".gz" : "");
        struct stat status;
        if (stat(candidate, &status) == 0 && S_ISREG(status.st_mode))
            return candidate;
        free(candidate);
    }
    return nullptr;
}

static int take(Lexer *lexer) {
    int character = gzgetc(lexer->file);
    lexer->line += character == '\n';
    return character;
}

static void put_back(Lexer *lexer, int character) {
    lexer->line -= character == '\n';
    if (character != EOF)
        gzungetc(character, lexer->file);
}

bool lexer_open(Lexer *lexer, const char *path, Error *error) {
    char *found = foam_file_at(path);
    *lexer = (Lexer){.file = found ? gzopen(found, "rbe") : nullptr,
                     .line = 1,
                     .encoding = {.label_bytes = 4, .scalar_bytes = 8},
                     .error = error};
    const char *cause = found ? strerror(errno) : "there is no such file";
    lexer->path = found ? found : format_text("%s", path);
    if (!lexer->file)
        return fail_at(error, lexer->path, 0, "cannot be opened: %s", cause);
    gzbuffer(lexer->file, 1 << 17);
    int first = take(lexer);
    if (first == 0xff || first == 0xfe)
        return lexer_fail(lexer, "the file is in UTF-16; save it as UTF-8");
    if (first == 0xef) {
        int second = take(lexer);
        return (second == 0xbb && take(lexer) == 0xbf) || lexer_fail(lexer, "it is not text");
    }
    put_back(lexer, first);
    return true;
}

void lexer_close(Lexer *lexer) {
    if (lexer->file)
        gzclose(lexer->file);
    free(lexer->path);
}

static bool is_space(int character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_digit(int character) {
    return character >= '0' && character <= '9';
}

// Takes everything up to the end of the two characters.
static void skip_past(Lexer *lexer, char first, char second, const char *what) {
    long line = lexer->line;
    for (int before = 0, character = take(lexer); before != first || character != second;
         before = character, character = take(lexer)) {
        if (character == EOF) {
            error_set_at(lexer->error, lexer->path, line, "the %s that starts here has no end",
                         what);
            return;
        }
    }
}

// Takes the first character of the next token.
static int take_first(Lexer *lexer) {
    while (lexer_ok(lexer)) {
        int character = take(lexer);
        if (is_space(character))
            continue;
        int code = Z_OK;
        if (character == EOF && gzerror(lexer->file, &code) && code != Z_OK)
            (void)lexer_fail(lexer, "the file is truncated or damaged");
        if (character != '/')
            return character;
        int second = take(lexer);
        if (second == '*') {
            skip_past(lexer, '*', '/', "comment");
        } else if (second == '/') {
            while (second != '\n' && second != EOF)
                second = take(lexer);
        } else {
            put_back(lexer, second);
            return character;
        }
    }
    return EOF;
}

int lexer_peek(Lexer *lexer) {
    int character = take_first(lexer);
    put_back(lexer, character);
    return character;
}

static bool append(Lexer *lexer, size_t *length, int character) {
    if (*length + 1 == LONGEST_TOKEN)
        return lexer_fail(lexer, "a word is longer than %d characters", LONGEST_TOKEN - 1);
    lexer->text[(*length)++] = (char)character;
    lexer->text[*length] = '\0';
    return true;
}

static TokenKind read_string(Lexer *lexer) {
    size_t length = 0;
    for (int character = take(lexer); character != '"'; character = take(lexer)) {
        if (character == '\\') {
            int next = take(lexer);
            if (next == '"')
                character = next;
            else
                put_back(lexer, next);
        }
        if (character == EOF || character == '\n') {
            put_back(lexer, character);
            (void)lexer_fail(lexer, "a closing quotation mark is missing");
        }
        if (!lexer_ok(lexer) || !append(lexer, &length, character))
            return TOKEN_END;
    }
    return TOKEN_STRING;
}

static TokenKind read_unit(Lexer *lexer) {
    size_t length = 0;
    for (int character = '['; append(lexer, &length, is_space(character) ? ' ' : character);
         character = take(lexer)) {
        if (character == ']')
            return TOKEN_UNIT;
        if (character <= 0 || character == ';') {
            (void)lexer_fail(lexer, "a closing ']' is missing");
            break;
        }
    }
    return TOKEN_END;
}

// A word may hold balanced parentheses, as in div(phi,U), and a macro slashes and braces. A number
// ends at any parenthesis, as in 3(0 1 2).
static TokenKind read_word(Lexer *lexer, int first) {
    bool numeric = is_digit(first) || first == '-' || first == '+' || first == '.';
    size_t length = 0;
    int depth = 0;
    int character = first;
    for (; character > ' ' && character != '"' && character != ';'; character = take(lexer)) {
        bool opens = character == '(' || (character == '{' && first == '$' && length == 1);
        bool closes = character == ')' || character == '}';
        if ((opens && numeric) || (closes && depth == 0) || (character == '{' && !opens) ||
            (character == '/' && first != '$' && length > 0) || (character == '[' && numeric) ||
            (lexer->in_arguments && strchr("(,=", character)))
            break;
        depth += opens - closes;
        if (!append(lexer, &length, character))
            return TOKEN_END;
    }
    put_back(lexer, character);
    if (length == 0) {
        (void)lexer_fail(lexer, "it holds data that is not text");
        return TOKEN_END;
    }
    char *end = lexer->text;
    if (numeric)
        lexer->number = strtod(lexer->text, &end);
    return end == lexer->text + length && isfinite(lexer->number) ? TOKEN_NUMBER : TOKEN_WORD;
}

// Most tokens of a mesh are small whole numbers, which need no strtod.
static TokenKind read_digits(Lexer *lexer, int first) {
    size_t length = 0;
    int64_t value = 0;
    int character = first;
    for (; is_digit(character) && length < 15; character = take(lexer)) {
        lexer->text[length++] = (char)character;
        value = 10 * value + (character - '0');
    }
    put_back(lexer, character);
    lexer->text[length] = '\0';
    lexer->number = (double)value;
    if (is_space(character) || character == '(' || character == ')')
        return TOKEN_NUMBER;
    while (length > 1)
        put_back(lexer, lexer->text[--length]);
    return read_word(lexer, first);
}

static TokenKind read_token(Lexer *lexer) {
    int first = take_first(lexer);
    lexer->text[0] = '\0';
    if (first == EOF)
        return TOKEN_END;
    if (is_digit(first))
        return read_digits(lexer, first);
    if (first == '"')
        return read_string(lexer);
    if (first == '[')
        return read_unit(lexer);
    if (first > 0 && strchr(lexer->in_arguments ? "(){}];,=" : "(){}];", first)) {
        lexer->text[0] = (char)first;
        lexer->text[1] = '\0';
        return TOKEN_MARK;
    }
    if (first == '#') {
        int second = take(lexer);
        if (second == '{') {
            skip_past(lexer, '#', '}', "code");
            strcpy(lexer->text, "#{"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
            return TOKEN_WORD;
        }
        put_back(lexer, second);
    }
    return read_word(lexer, first);
}

TokenKind lexer_next(Lexer *lexer) {
    TokenKind kind = read_token(lexer);
    return lexer->kind = lexer_ok(lexer) ? kind : TOKEN_END;
}

bool lexer_unexpected(Lexer *lexer, const char *expected) {
    return lexer->kind == TOKEN_END
               ? lexer_fail(lexer, "the file ends where %s should follow", expected)
               : lexer_fail(lexer, "expected %s but found '%.40s'", expected, lexer->text);
}

bool lexer_expect(Lexer *lexer, char mark) {
    lexer_next(lexer);
    return lexer_is_at(lexer, mark) || lexer_unexpected(lexer, (char[]){'\'', mark, '\'', '\0'});
}

double lexer_real(Lexer *lexer) {
    return lexer_next(lexer) == TOKEN_NUMBER || lexer_unexpected(lexer, "a finite number")
               ? lexer->number
               : 0;
}

int64_t lexer_count(Lexer *lexer) {
    bool whole = lexer_next(lexer) == TOKEN_NUMBER && lexer->number >= 0 && lexer->number < 1e15 &&
                 lexer->number == floor(lexer->number);
    return whole || lexer_unexpected(lexer, "a whole number") ? (int64_t)lexer->number : 0;
}
