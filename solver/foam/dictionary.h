// OpenFOAM's dictionaries, with their macros and includes expanded. What cannot be expanded, such
// as #eval, stays as a word, and is refused only if that entry is used. A directive or macro that
// cannot be expanded in the position of a keyword becomes an entry with that keyword.
#pragma once

#include <stddef.h>

#include "solver/foam/lists.h"

typedef struct {
    TokenKind kind;
    const char *text;
    double number;
    const ListPlace *list;
} Token;

typedef struct Entry Entry;

typedef enum {
    USAGE_UNREAD,
    USAGE_READ,       // the entries of a dictionary still have their own usage
    USAGE_READ_WHOLE, // with all nested entries
} Usage;

// A keyword with its tokens, or with entries of its own. A file is an entry without a keyword.
struct Entry {
    const char *key;
    bool is_pattern, is_dictionary;
    bool is_included; // defined in an included file
    Usage usage;      // updated by lookups, also through a pointer to const
    const char *file;
    long line;
    size_t count; // of whichever it has
    const Token *tokens;
    const Entry *entries;
};

// A linked list of names.
typedef struct NameNode {
    const struct NameNode *next;
    const char *name;
    long line;
} NameNode;

// Owns all that is read from one case. Start from `(FoamFiles){.folder = ...}`.
typedef struct {
    const char *folder;
    void **blocks;
    size_t block_count, block_capacity, bytes;
    int files_read;
    uint32_t checksum; // of the dictionaries read so far, without the files of function objects
    const NameNode *read_paths;    // canonical
    const NameNode *macro_sources; // keyword and line of each entry that a macro refers to
} FoamFiles;

// `name` starts from the folder. null on error.
const Entry *foam_read(FoamFiles *files, const char *name, Error *error);
// For a file that goes on with a list: takes the header, and sets the lexer's encoding. null on
// error.
const Entry *foam_read_header(FoamFiles *files, Lexer *lexer);
// Takes entries, and the mark that ends them. null on error.
const Entry *foam_read_until(FoamFiles *files, Lexer *lexer, char mark);

// Records a file as consumed. Parsed files are recorded automatically.
void foam_mark_path_read(FoamFiles *files, const char *path);
// A directory counts as read if a file below it is.
bool foam_is_path_read(const FoamFiles *files, const char *path);
bool foam_is_macro_source(const FoamFiles *files, const Entry *entry);

// Zeroed memory that lasts as long as the files.
void *foam_allocate(FoamFiles *files, size_t count, size_t size);
const char *foam_copy_string(FoamFiles *files, const char *string);
void foam_files_free(FoamFiles *files);
