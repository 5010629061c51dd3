#include "solver/case/ini_file.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

enum { MAX_LINES = 10000, MAX_ORIGIN = 100 };

typedef struct {
    const char *path;
    FILE *stream;
    long line;
    char *folder;
    const char *section; // of the last heading
    char *raw;           // [2 * INI_MAX_VALUE] the last line
    char *text;          // [INI_MAX_VALUE + 2] that line and those it continues, without comments
    IniPiece *pieces;    // [piece_count] of `text`
    size_t piece_count, piece_capacity;
    IniFile *file;
    Error *error;
} Parser;

static bool is_quote(char character) {
    return character == '"' || character == '\'';
}

char *ini_bare_text(const char *text, size_t length) {
    for (; length > 0 && isspace((unsigned char)text[0]); length--)
        text++;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    if (length >= 2 && is_quote(text[0]) &&
        memchr(text + 1, text[0], length - 1) == text + length - 1)
        return format_text("%.*s", (int)length - 2, text + 1);
    return format_text("%.*s", (int)length, text);
}

// A comment starts a line or follows a space, outside quotes.
static size_t length_before_comment(const char *line) {
    size_t at = 0;
    for (; line[at]; at++) {
        bool starts_word = at == 0 || isspace((unsigned char)line[at - 1]);
        if (starts_word && (line[at] == ';' || line[at] == '#'))
            break;
        if (is_quote(line[at]) && (starts_word || line[at - 1] == '=')) {
            const char *closing = strchr(line + at + 1, line[at]);
            at = closing ? (size_t)(closing - line) : at;
        }
    }
    return at;
}

static long first_line(const Parser *parser) {
    return parser->pieces[0].line;
}

static IniEntry *add_entry(Parser *parser, const char *section, const char *key,
                           const char *value) {
    IniEntry place = {.origin = format_text("%s:%ld", parser->path, first_line(parser)),
                      .folder = parser->folder};
    ini_file_add(parser->file, &place, section, key, value);
    free(place.origin);
    return &parser->file->entries[parser->file->count - 1];
}

static bool note_heading(Parser *parser) {
    size_t length = strlen(parser->text);
    if (length < 3 || parser->text[length - 1] != ']')
        return fail_at(parser->error, parser->path, first_line(parser),
                       "a heading is [NAME], alone on its line");
    char *name = ini_bare_text(parser->text + 1, length - 2);
    parser->section = add_entry(parser, name, nullptr, "")->section;
    free(name);
    return true;
}

// Those of a value that starts at `start` in the text.
static IniPiece *pieces_from(const Parser *parser, size_t start) {
    IniPiece *pieces = NEW(IniPiece, parser->piece_count + 1);
    size_t count = 0;
    for (size_t at = 0; at < parser->piece_count; at++) {
        IniPiece piece = parser->pieces[at];
        if (piece.offset <= start) {
            count = 0;
            piece.column += (long)(start - piece.offset);
            piece.offset = start;
        }
        piece.offset -= start;
        pieces[count++] = piece;
    }
    return pieces;
}

static bool note_key(Parser *parser) {
    char *key = parser->text;
    size_t length = strcspn(key, "=:");
    long line = first_line(parser);
    if (!key[length] || length == 0)
        return fail_at(parser->error, parser->path, line,
                       "expected KEY = VALUE, a [section] or a comment; to continue a value here, "
                       "end the line before with \\");
    const char *value = key + length + 1 + strspn(key + length + 1, " \t");
    while (isspace((unsigned char)key[length - 1]))
        length--;
    key[length] = '\0';
    if (!parser->section)
        return fail_at(parser->error, parser->path, line,
                       "'%.200s' comes before any [section] heading", key);
    const IniEntry *earlier = ini_file_find(parser->file, parser->section, key);
    if (earlier)
        return fail_at(parser->error, parser->path, line,
                       "'%.200s' is set twice in [%s]; it was first set at %s", key,
                       parser->section, earlier->origin);
    if (is_quote(value[0]) && !strchr(value + 1, value[0]))
        return fail_at(parser->error, parser->path, line,
                       "the quote in the value of '%.200s' is not closed", key);
    char *bare = ini_bare_text(value, strlen(value));
    size_t start = (size_t)(value - key) + (strlen(bare) < strlen(value));
    add_entry(parser, parser->section, key, bare)->pieces = pieces_from(parser, start);
    free(bare);
    return true;
}

static bool refuse_line(Parser *parser, const char *cause) {
    return fail_at(parser->error, parser->path, parser->line, "%s", cause);
}

static bool check_raw_line(Parser *parser) {
    const char *ending = parser->raw + strcspn(parser->raw, "\r");
    if (ending[strspn(ending, "\r\n")] != '\0')
        return refuse_line(parser,
                           "lines end in a lone carriage return; save the file with LF or CRLF");
    if (!strchr(parser->raw, '\n') && !feof(parser->stream))
        return refuse_line(parser, "the line is too long, or this is not UTF-8 text");
    return parser->line <= MAX_LINES ||
           fail_at(parser->error, parser->path, parser->line, "the limit is %d lines", MAX_LINES);
}

// Appends the last line to the text. Where a line is continued, the text ends in one space.
static bool append_line(Parser *parser) {
    const char *line = parser->raw + (strncmp(parser->raw, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    size_t indent = strspn(line, " \t\f\v");
    line += indent;
    size_t length = length_before_comment(line);
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        length--;
    bool goes_on = length > 0 && line[length - 1] == '\\';
    for (length -= goes_on; length > 0 && isspace((unsigned char)line[length - 1]);)
        length--;
    if (length == 0)
        return true;
    json_t *checked = json_stringn(line, length); // values end up in JSON records
    json_decref(checked);
    if (!checked)
        return refuse_line(parser, "this is not UTF-8 text; save the file as UTF-8");
    size_t used = strlen(parser->text);
    if (used + length > INI_MAX_VALUE)
        return fail_at(parser->error, parser->path, parser->line,
                       "the line is too long: the limit is %d bytes, with the lines that continue "
                       "it and without comments",
                       INI_MAX_VALUE);
    RESERVE(parser->pieces, parser->piece_capacity, parser->piece_count + 1);
    parser->pieces[parser->piece_count++] = (IniPiece){used, parser->line, (long)indent + 1};
    snprintf(parser->text + used, length + 2, "%.*s%s", (int)length, line, goes_on ? " " : "");
    return true;
}

// Text that is pasted from a web page or a PDF has no-break spaces. A line with quotes keeps them.
static void make_spaces_plain(char *line) {
    if (strpbrk(line, "\"'"))
        return;
    char *plain = line;
    for (; *line; line++) {
        bool no_break = strncmp(line, "\xC2\xA0", 2) == 0;
        *plain++ = (char)(no_break ? ' ' : *line);
        line += no_break;
    }
    *plain = '\0';
}

static bool parse_lines(Parser *parser) {
    while (fgets(parser->raw, 2 * INI_MAX_VALUE, parser->stream)) {
        parser->line++;
        make_spaces_plain(parser->raw);
        if (!check_raw_line(parser) || !append_line(parser))
            return false;
        size_t length = strlen(parser->text);
        if (parser->piece_count == 0 || parser->text[length - 1] == ' ')
            continue;
        if (parser->text[0] == '[' ? !note_heading(parser) : !note_key(parser))
            return false;
        parser->text[0] = '\0';
        parser->piece_count = 0;
    }
    if (ferror(parser->stream))
        return fail_at(parser->error, parser->path, 0, "cannot be read: %s", strerror(errno));
    if (parser->line == 0 && strcmp(parser->path, "/dev/null") != 0) // which is meant to be
        return fail_at(parser->error, parser->path, 0, "the file is empty");
    return parser->piece_count == 0 ||
           fail_at(parser->error, parser->path, parser->pieces[parser->piece_count - 1].line,
                   "this line ends in \\, but no line continues it");
}

bool ini_file_read(const char *path, IniFile *file, Error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return fail_at(error, path, 0, "cannot be opened: %s", strerror(errno));
    const char *slash = strrchr(path, '/');
    Parser parser = {.path = path,
                     .stream = stream,
                     .folder = format_text("%.*s", slash ? (int)(slash + 1 - path) : 0, path),
                     .pieces = NEW(IniPiece, 1),
                     .piece_capacity = 1,
                     .raw = NEW(char, 2 * INI_MAX_VALUE),
                     .text = NEW(char, INI_MAX_VALUE + 2),
                     .file = file,
                     .error = error};
    bool valid = parse_lines(&parser);
    fclose(stream);
    free(parser.pieces);
    free(parser.text);
    free(parser.raw);
    free(parser.folder);
    return valid;
}

bool ini_file_add_override(IniFile *file, const char *argument, Error *error) {
    const char *equals = strchr(argument, '=');
    const char *dot = strchr(argument, '.');
    if (!equals || !dot || dot > equals)
        return fail(error, STATUS_BAD_INPUT,
                    "--set %s: expected SECTION.KEY=VALUE, such as time.steps=10", argument);
    IniEntry entry = {.section = ini_bare_text(argument, (size_t)(dot - argument)),
                      .key = ini_bare_text(dot + 1, (size_t)(equals - dot - 1)),
                      .value = ini_bare_text(equals + 1, strlen(equals + 1)),
                      .origin = format_text("--set %s", argument),
                      .folder = format_text("%s", "")};
    RESERVE(file->entries, file->capacity, file->count + 1);
    file->entries[file->count++] = entry;
    return true;
}

void ini_file_add(IniFile *file, const IniEntry *model, const char *section, const char *key,
                  const char *value) {
    IniEntry entry = {.section = format_text("%s", section),
                      .key = key ? format_text("%s", key) : nullptr,
                      .value = format_text("%s", value),
                      .origin = format_text("%s", model->origin),
                      .folder = format_text("%s", model->folder)};
    RESERVE(file->entries, file->capacity, file->count + 1);
    file->entries[file->count++] = entry;
}

void ini_file_copy(IniFile *file, const IniEntry *entry) {
    ini_file_add(file, entry, entry->section, entry->key, entry->value);
    if (!entry->pieces)
        return;
    size_t count = 1;
    while (entry->pieces[count - 1].line)
        count++;
    file->entries[file->count - 1].pieces =
        memcpy(NEW(IniPiece, count), entry->pieces, count * sizeof *entry->pieces);
}

char *ini_entry_place(const IniEntry *entry, size_t offset) {
    const char *origin = entry->origin;
    const IniPiece *piece = entry->pieces;
    if (!piece) {
        // A long argument must leave room for the message.
        bool is_long = strlen(origin) > MAX_ORIGIN && strncmp(origin, "--set ", 6) == 0;
        return format_text("%.*s%s, at character %zu of the value",
                           (int)(is_long ? strcspn(origin, "=") + 1 : strlen(origin)), origin,
                           is_long ? "..." : "", offset + 1);
    }
    while (piece[1].line && piece[1].offset <= offset)
        piece++;
    return format_text("%.*s:%ld:%ld", (int)(strrchr(origin, ':') - origin), origin, piece->line,
                       piece->column + (long)(offset - piece->offset));
}

void ini_file_append(IniFile *file, const IniFile *other) {
    for (size_t at = 0; at < other->count; at++) {
        const IniEntry *entry = &other->entries[at];
        ini_file_add(file, entry, entry->section, entry->key, entry->value);
    }
}

const IniEntry *ini_file_find(const IniFile *file, const char *section, const char *key) {
    for (size_t at = file->count; at-- > 0;) {
        const IniEntry *entry = &file->entries[at];
        if (entry->key && strcasecmp(entry->section, section) == 0 &&
            strcasecmp(entry->key, key) == 0)
            return entry;
    }
    return nullptr;
}

char *ini_entry_path(const IniEntry *entry) {
    return format_text("%s%s", entry->value[0] == '/' ? "" : entry->folder, entry->value);
}

void ini_file_free(IniFile *file) {
    for (size_t at = 0; at < file->count; at++) {
        IniEntry *entry = &file->entries[at];
        free(entry->section);
        free(entry->key);
        free(entry->value);
        free(entry->origin);
        free(entry->folder);
        free(entry->pieces);
    }
    free(file->entries);
    *file = (IniFile){};
}
