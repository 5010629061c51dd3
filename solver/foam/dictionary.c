#include "solver/foam/dictionary.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/foam/patches.h"

// Far above real use. Macros and includes could otherwise blow a small file up without end.
enum { DEEPEST = 64, MOST_FILES = 1000, MOST_ENTRIES = 20000, MOST_BYTES = 1 << 28 };

typedef struct Scope Scope;

// A dictionary that is still being read.
struct Scope {
    const Scope *parent;
    Entry *entries;
    size_t count, capacity;
};

typedef struct {
    FoamFiles *files;
    Lexer *lexer;
    const char *file; // the lexer's path, for good
    int depth;        // of dictionaries and includes
    bool is_included;
} Parser;

typedef struct {
    Token *items;
    size_t count, capacity;
} Tokens;

void *foam_allocate(FoamFiles *files, size_t count, size_t size) {
    RESERVE(files->blocks, files->block_capacity, files->block_count + 1);
    files->bytes += count * size;
    return files->blocks[files->block_count++] = allocate(count, size);
}

void foam_files_free(FoamFiles *files) {
    while (files->block_count > 0)
        free(files->blocks[--files->block_count]);
    free((void *)files->blocks);
    *files = (FoamFiles){};
}

static void *keep(FoamFiles *files, const void *items, size_t count, size_t size) {
    void *kept = foam_allocate(files, count, size);
    return count > 0 ? memcpy(kept, items, count * size) : kept;
}

const char *foam_copy_string(FoamFiles *files, const char *string) {
    return keep(files, string, strlen(string) + 1, 1);
}

static void prepend_name(FoamFiles *files, const NameNode **list, const char *name, long line) {
    *list = keep(files, &(NameNode){*list, name, line}, 1, sizeof **list);
}

void foam_mark_path_read(FoamFiles *files, const char *path) {
    char *canonical = realpath(path, nullptr);
    if (canonical)
        prepend_name(files, &files->read_paths, foam_copy_string(files, canonical), 0);
    free(canonical);
}

bool foam_is_path_read(const FoamFiles *files, const char *path) {
    char *canonical = realpath(path, nullptr);
    size_t length = canonical ? strlen(canonical) : 0;
    bool is_read = false;
    for (const NameNode *node = files->read_paths; canonical && node; node = node->next)
        is_read |= strncmp(node->name, canonical, length) == 0 &&
                   (node->name[length] == '\0' || node->name[length] == '/');
    free(canonical);
    return is_read;
}

bool foam_is_macro_source(const FoamFiles *files, const Entry *entry) {
    const NameNode *node = files->macro_sources;
    while (node && (node->line != entry->line || strcmp(node->name, entry->key) != 0))
        node = node->next;
    return node != nullptr;
}

// Of a file's content, whether or not it is gzipped.
static void add_to_checksum(FoamFiles *files, gzFile file) {
    unsigned char block[1 << 14];
    gzrewind(file);
    for (int size; (size = gzread(file, block, sizeof block)) > 0;)
        files->checksum = (uint32_t)crc32(files->checksum, block, (unsigned)size);
}

static Entry view_of(const Scope *scope) {
    return (Entry){.is_dictionary = true, .count = scope->count, .entries = scope->entries};
}

static void close_scope(FoamFiles *files, Scope *scope, Entry *entry) {
    entry->is_dictionary = true;
    entry->count = scope->count;
    entry->entries = keep(files, scope->entries, scope->count, sizeof(Entry));
    free(scope->entries);
}

static bool within_limits(const Parser *parser, size_t entries, size_t tokens) {
    if (parser->depth > DEEPEST || parser->files->files_read > MOST_FILES)
        return lexer_fail(parser->lexer,
                          "dictionaries and includes nest more than %d deep, or read more than %d "
                          "files; does a file include itself?",
                          DEEPEST, MOST_FILES);
    return (entries <= MOST_ENTRIES &&
            parser->files->bytes + tokens * sizeof(Token) < MOST_BYTES) ||
           lexer_fail(parser->lexer, "a dictionary has over %d entries, or all have over %d MB",
                      MOST_ENTRIES, MOST_BYTES >> 20);
}

static void append_entry(const Parser *parser, Scope *scope, Entry entry) {
    if (!within_limits(parser, scope->count + 1, 0))
        return;
    RESERVE(scope->entries, scope->capacity, scope->count + 1);
    scope->entries[scope->count++] = entry;
}

// A later entry replaces an earlier one, but two dictionaries are merged.
static void add_entry(const Parser *parser, Scope *scope, Entry entry) {
    if (!within_limits(parser, scope->count + 1, 0))
        return;
    Entry view = view_of(scope);
    Entry *earlier = (Entry *)foam_find_exactly(&view, entry.key);
    if (earlier && earlier->is_dictionary && entry.is_dictionary) {
        Scope merged = {};
        for (size_t at = 0; at < earlier->count + entry.count; at++)
            add_entry(parser, &merged,
                      at < earlier->count ? earlier->entries[at]
                                          : entry.entries[at - earlier->count]);
        close_scope(parser->files, &merged, &entry);
    }
    if (earlier)
        *earlier = entry;
    else
        append_entry(parser, scope, entry);
}

// An entry at the position of the latest token, without a value.
static Entry create_entry(const Parser *parser, const char *key) {
    return (Entry){.key = foam_copy_string(parser->files, key),
                   .is_included = parser->is_included,
                   .file = parser->file,
                   .line = parser->lexer->line};
}

static Entry create_word_entry(const Parser *parser, const char *key, const char *word) {
    Entry entry = create_entry(parser, key);
    Token token = {.kind = TOKEN_WORD, .text = foam_copy_string(parser->files, word)};
    entry.count = 1;
    entry.tokens = keep(parser->files, &token, 1, sizeof token);
    return entry;
}

static const Entry *find_macro_source(FoamFiles *files, const Entry *dictionary, const char *key) {
    const Entry *entry = foam_peek(dictionary, key);
    if (entry)
        prepend_name(files, &files->macro_sources, entry->key, entry->line);
    return entry;
}

// `path` is keys with `separator` between them. A key that holds it is found whole.
static const Entry *descend(FoamFiles *files, const Entry *dictionary, const char *path,
                            char separator) {
    const Entry *whole = find_macro_source(files, dictionary, path);
    const char *end = strchr(path, separator);
    if (whole || !end)
        return whole;
    char *first = format_text("%.*s", (int)(end - path), path);
    const Entry *inner = find_macro_source(files, dictionary, first);
    free(first);
    return inner ? descend(files, inner, end + 1, separator) : nullptr;
}

// $name, $a.b and ${name} are looked for here and further out; $:a.b, $/a/b and $!a/b start at the
// top, and $..name and $../name one level up.
static const Entry *look_up_macro(FoamFiles *files, const Scope *scope, const char *word) {
    char *name = word[1] == '{' ? format_text("%.*s", (int)strcspn(word + 2, "}"), word + 2)
                                : format_text("%s", word + 1);
    char separator = strchr(name, '/') ? '/' : '.';
    const char *path = name;
    if (*path == ':' || *path == '/' || *path == '^' || *path == '!') {
        for (path++; scope->parent;)
            scope = scope->parent;
    }
    for (; scope && strncmp(path, "../", 3) == 0; path += 3)
        scope = scope->parent;
    for (; scope && *path == '.'; path++)
        scope = path[1] == '.' ? scope->parent : scope;
    path += *path == '/';
    const Entry *found = nullptr;
    for (; scope && !found; scope = scope->parent) {
        Entry view = view_of(scope);
        found = descend(files, &view, path, separator);
    }
    free(name);
    return found;
}

static void add_tokens(const Parser *parser, Tokens *tokens, const Token *items, size_t count) {
    if (count == 0 || !within_limits(parser, 0, tokens->count + count))
        return;
    RESERVE(tokens->items, tokens->capacity, tokens->count + count);
    memcpy(tokens->items + tokens->count, items, count * sizeof *items);
    tokens->count += count;
}

// Of a word such as List<vector>; 0 for any other.
static int list_width(const char *word) {
    static const char *const TYPES[] = {
        [1] = "List<scalar>", [3] = "List<vector>", [6] = "List<symmTensor>", [9] = "List<tensor>"};
    for (int width = 1; width < (int)COUNT_OF(TYPES); width++)
        if (TYPES[width] && strcmp(word, TYPES[width]) == 0)
            return width;
    return 0;
}

static void add_latest_token(const Parser *parser, Tokens *tokens) {
    Lexer *lexer = parser->lexer;
    Token token = {lexer->kind, foam_copy_string(parser->files, lexer->text), lexer->number,
                   nullptr};
    int width = list_width(token.text);
    if (width > 0 && lexer_peek(lexer) != '(') {
        ListPlace place = list_pass(lexer, width);
        place.path = parser->file;
        token.kind = TOKEN_LIST;
        token.list = keep(parser->files, &place, 1, sizeof place);
    }
    add_tokens(parser, tokens, &token, 1);
}

static bool is_at_value_end(const Lexer *lexer) {
    return lexer->in_arguments ? lexer_is_at(lexer, ',') || lexer_is_at(lexer, ')')
                               : lexer_is_at(lexer, ';');
}

static void read_value(const Parser *parser, const Scope *scope, Entry *entry) {
    Lexer *lexer = parser->lexer;
    Tokens tokens = {};
    const Entry *named = nullptr; // a dictionary that a macro stands for
    for (int depth = 0;
         lexer_next(lexer) != TOKEN_END && !(depth == 0 && is_at_value_end(lexer));) {
        depth += lexer->kind == TOKEN_MARK
                     ? (strchr("({", *lexer->text) != 0) - (strchr(")}", *lexer->text) != 0)
                     : 0;
        if (depth < 0)
            break;
        const Entry *macro = lexer->kind == TOKEN_WORD && *lexer->text == '$'
                                 ? look_up_macro(parser->files, scope, lexer->text)
                                 : nullptr;
        if (macro && macro->is_dictionary)
            named = macro;
        else if (macro)
            add_tokens(parser, &tokens, macro->tokens, macro->count);
        else
            add_latest_token(parser, &tokens);
    }
    if (!is_at_value_end(lexer))
        error_set_at(lexer->error, entry->file, entry->line,
                     "the entry '%s' has no '%c' at its end", entry->key,
                     lexer->in_arguments ? ')' : ';');
    entry->is_dictionary = named != nullptr;
    entry->entries = named ? named->entries : nullptr;
    entry->count = named ? named->count : tokens.count;
    entry->tokens = keep(parser->files, tokens.items, tokens.count, sizeof(Token));
    free(tokens.items);
}

static void read_entries(Parser parser, Scope *scope, char mark);

static void read_file(Parser parser, Scope *scope, const char *path, Error *error) {
    Lexer lexer;
    parser.files->files_read++;
    if (lexer_open(&lexer, path, error)) {
        foam_mark_path_read(parser.files, lexer.path);
        read_entries((Parser){parser.files, &lexer, foam_copy_string(parser.files, lexer.path),
                              parser.depth + 1, .is_included = parser.lexer != nullptr},
                     scope, '\0');
        add_to_checksum(parser.files, lexer.file);
    }
    lexer_close(&lexer);
}

static char *included_path(const Parser *parser, const char *name) {
    static const char *const STARTS[][2] = {{"<case>", ""},
                                            {"<constant>", "/constant"},
                                            {"<system>", "/system"},
                                            {"$FOAM_CASE", ""},
                                            {"${FOAM_CASE}", ""}};
    for (size_t at = 0; at < COUNT_OF(STARTS); at++)
        if (strncmp(name, STARTS[at][0], strlen(STARTS[at][0])) == 0)
            return format_text("%s%s%s", parser->files->folder, STARTS[at][1],
                               name + strlen(STARTS[at][0]));
    int folder = name[0] == '/' ? 0 : (int)(strrchr(parser->file, '/') + 1 - parser->file);
    return format_text("%.*s%s", folder, parser->file, name);
}

static void include(Parser parser, Scope *scope, bool required) {
    char *path = included_path(&parser, parser.lexer->text);
    char *found = foam_file_at(path);
    if (found && within_limits(&parser, 0, 0))
        read_file(parser, scope, found, parser.lexer->error);
    else if (required)
        (void)lexer_fail(parser.lexer, "the included file %s is missing", path);
    free(found);
    free(path);
}

static void remove_entries(const Parser *parser, Scope *scope) {
    Lexer *lexer = parser->lexer;
    bool several = lexer_is_at(lexer, '(');
    for (bool more = !several || lexer_next(lexer) != TOKEN_END; more && !lexer_is_at(lexer, ')');
         more = several && lexer_next(lexer) != TOKEN_END) {
        Entry unwanted = {.key = lexer->text, .is_pattern = lexer->kind == TOKEN_STRING};
        size_t kept = 0;
        for (size_t at = 0; at < scope->count; at++)
            if (!foam_key_matches(&unwanted, scope->entries[at].key))
                scope->entries[kept++] = scope->entries[at];
        scope->count = kept;
    }
}

// The entries of OpenFOAM's etc/caseDicts/setConstraintTypes, for the supported patch types.
static void add_constraint_entries(const Parser *parser, Scope *scope) {
    for (const char *const *type = FOAM_CONSTRAINT_TYPES; *type; type++) {
        Scope inner = {};
        Entry entry = create_entry(parser, *type);
        append_entry(parser, &inner, create_word_entry(parser, "type", *type));
        close_scope(parser->files, &inner, &entry);
        add_entry(parser, scope, entry);
    }
}

// Reads (key=value, ...) if it follows. A positional argument is an entry without tokens.
static void read_arguments(const Parser *parser, Scope *scope) {
    Lexer *lexer = parser->lexer;
    if (lexer_peek(lexer) != '(')
        return;
    for (lexer_next(lexer); lexer_ok(lexer) && !lexer_is_at(lexer, ')');) {
        if (lexer_peek(lexer) == ')') {
            lexer_next(lexer);
            return;
        }
        bool is_named = lexer_peek(lexer) != '(' && lexer_next(lexer) != TOKEN_END;
        Entry argument = create_entry(parser, is_named ? lexer->text : "(");
        if (lexer_peek(lexer) == '=')
            lexer_next(lexer);
        read_value(parser, scope, &argument);
        add_entry(parser, scope, argument);
    }
}

// #includeFunc NAME(ARGUMENTS) becomes the dictionary NAME: the entries of system/NAME or, without
// that file, an #includeEtc of the template NAME; then the arguments.
static void include_function(Parser parser, Scope *scope) {
    Lexer *lexer = parser.lexer;
    lexer->text[strcspn(lexer->text, "(")] = '\0';
    Entry entry = create_entry(&parser, lexer->text);
    Scope inner = {.parent = scope};
    char *path = format_text("%s/system/%s", parser.files->folder, entry.key);
    char *found = foam_file_at(path);
    if (!found)
        append_entry(&parser, &inner, create_word_entry(&parser, "#includeEtc", entry.key));
    else if (within_limits(&parser, 0, 0))
        read_file(parser, &inner, found, lexer->error);
    free(found);
    free(path);
    read_arguments(&parser, &inner);
    close_scope(parser.files, &inner, &entry);
    append_entry(&parser, scope, entry);
}

static void add_unsupported_directive(const Parser *parser, Scope *scope, const char *name) {
    Lexer *lexer = parser->lexer;
    bool has_operand = strcmp(name, "#else") != 0 && strcmp(name, "#endif") != 0;
    Entry entry = create_entry(parser, name);
    if (has_operand && lexer_peek(lexer) != '(' && lexer_next(lexer) != TOKEN_END)
        entry = create_word_entry(parser, name, lexer->text);
    Scope arguments = {.parent = scope};
    read_arguments(parser, &arguments);
    free(arguments.entries);
    append_entry(parser, scope, entry);
}

static void obey_directive(Parser parser, Scope *scope) {
    Lexer *lexer = parser.lexer;
    const char *name = foam_copy_string(parser.files, lexer->text);
    bool optional = strcmp(name, "#includeIfPresent") == 0 || strcmp(name, "#sinclude") == 0;
    if (optional || strcmp(name, "#include") == 0) {
        lexer_next(lexer);
        include(parser, scope, !optional);
    } else if (strcmp(name, "#remove") == 0) {
        lexer_next(lexer);
        remove_entries(&parser, scope);
    } else if (strcmp(name, "#inputMode") == 0) {
        lexer_next(lexer);
        if (strcmp(lexer->text, "merge") != 0 && strcmp(lexer->text, "default") != 0)
            (void)lexer_fail(lexer, "%s %.60s is not supported", name, lexer->text);
    } else if (strcmp(name, "#includeEtc") == 0) {
        lexer_next(lexer);
        if (strcmp(lexer->text, "caseDicts/setConstraintTypes") == 0)
            add_constraint_entries(&parser, scope);
        else
            append_entry(&parser, scope, create_word_entry(&parser, name, lexer->text));
    } else if (strcmp(name, "#print") != 0) {
        lexer->in_arguments = true;
        if (strcmp(name, "#includeFunc") != 0)
            add_unsupported_directive(&parser, scope, name);
        else if (lexer_next(lexer) != TOKEN_END)
            include_function(parser, scope);
        lexer->in_arguments = false;
    }
}

static void set_encoding(Lexer *lexer, const Entry *header) {
    const char *format = foam_word_or(header, "format", "ascii");
    if (strcmp(format, "ascii") != 0 && strcmp(format, "binary") != 0)
        (void)foam_fail(foam_peek(header, "format"), lexer->error,
                        "format must be ascii or binary, not '%s'", format);
    const char *machine = foam_word_or(header, "arch", "");
    bool big_endian = strstr(machine, "MSB") != nullptr;
    lexer->encoding = (Encoding){.binary = strcmp(format, "binary") == 0,
                                 .swapped = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__),
                                 .label_bytes = strstr(machine, "label=64") ? 8 : 4,
                                 .scalar_bytes = strstr(machine, "scalar=32") ? 4 : 8};
}

static void read_entry(Parser parser, Scope *scope) {
    Lexer *lexer = parser.lexer;
    Entry entry = create_entry(&parser, lexer->text);
    entry.is_pattern = lexer->kind == TOKEN_STRING;
    if (entry.is_pattern && !foam_check_pattern(&entry, lexer->error))
        return;
    bool opens = lexer_peek(lexer) == '{';
    if (*entry.key == '$' && !entry.is_pattern) {
        const Entry *macro = look_up_macro(parser.files, scope, entry.key);
        if (!macro && !opens) {
            append_entry(&parser, scope, entry);
            return;
        }
        if (!macro || macro->is_dictionary == opens || (opens && macro->count != 1)) {
            (void)lexer_fail(lexer, "%s names no %s", entry.key, opens ? "word" : "dictionary");
            return;
        }
        if (!opens) {
            Entry copied = *macro; // it may move as the scope grows
            for (size_t at = 0; at < copied.count; at++)
                add_entry(&parser, scope, copied.entries[at]);
            return;
        }
        entry.key = macro->tokens->text;
    }
    if (opens) {
        Scope inner = {.parent = scope};
        lexer_next(lexer);
        parser.depth++;
        uint32_t checksum = parser.files->checksum;
        read_entries(parser, &inner, '}');
        if (!scope->parent && strcmp(entry.key, "functions") == 0)
            parser.files->checksum = checksum;
        close_scope(parser.files, &inner, &entry);
    } else {
        read_value(&parser, scope, &entry);
    }
    if (strcmp(entry.key, "FoamFile") == 0)
        set_encoding(lexer, &entry);
    else
        add_entry(&parser, scope, entry);
}

// A `mark` of 0 is the end of the file.
static void read_entries(Parser parser, Scope *scope, char mark) {
    Lexer *lexer = parser.lexer;
    long line = lexer->line;
    while (within_limits(&parser, 0, 0) && lexer_next(lexer) != TOKEN_END &&
           !lexer_is_at(lexer, mark)) {
        if (lexer->kind == TOKEN_WORD && *lexer->text == '#')
            obey_directive(parser, scope);
        else if (lexer->kind == TOKEN_WORD || lexer->kind == TOKEN_STRING)
            read_entry(parser, scope);
        else if (!lexer_is_at(lexer, ';'))
            lexer_unexpected(lexer, "a keyword");
    }
    if (mark && lexer->kind == TOKEN_END)
        error_set_at(lexer->error, parser.file, line, "what opens here has no closing '%c'", mark);
}

static const Entry *finish(FoamFiles *files, Scope *scope, const char *file, const Error *error) {
    Entry *whole = foam_allocate(files, 1, sizeof *whole);
    *whole = (Entry){.key = "", .file = foam_copy_string(files, file)};
    close_scope(files, scope, whole);
    return error->status == STATUS_PASSED ? whole : nullptr;
}

const Entry *foam_read(FoamFiles *files, const char *name, Error *error) {
    char *path = format_text("%s/%s", files->folder, name);
    Scope scope = {};
    read_file((Parser){.files = files}, &scope, path, error);
    const Entry *whole = finish(files, &scope, path, error);
    free(path);
    return whole;
}

const Entry *foam_read_until(FoamFiles *files, Lexer *lexer, char mark) {
    Scope scope = {};
    read_entries((Parser){files, lexer, foam_copy_string(files, lexer->path), 0, false}, &scope,
                 mark);
    return finish(files, &scope, lexer->path, lexer->error);
}

const Entry *foam_read_header(FoamFiles *files, Lexer *lexer) {
    if (lexer_next(lexer) != TOKEN_WORD || strcmp(lexer->text, "FoamFile") != 0)
        lexer_unexpected(lexer, "the header FoamFile");
    const Entry *header = lexer_expect(lexer, '{') ? foam_read_until(files, lexer, '}') : nullptr;
    if (header)
        set_encoding(lexer, header);
    return header;
}
