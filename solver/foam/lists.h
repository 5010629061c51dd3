// OpenFOAM's long lists, read an item at a time: `N ( ... )` in text or binary, or `N { item }`.
#pragma once

#include "solver/foam/lexer.h"

typedef struct {
    Lexer *lexer;
    int64_t count; // of items
    int width;     // numbers in each
    bool enclosed, uniform;
    double same[3]; // the item of a uniform list
} ListReader;

ListReader list_begin(Lexer *lexer, int width);
// Each takes the next item; `values` is [width].
void list_reals(ListReader *list, double *values);
int64_t list_label(ListReader *list); // may be -1
// Once all items are taken.
bool list_end(ListReader *list);

// Where a list stands in its file.
typedef struct {
    const char *path;
    long line;
    z_off_t offset;
    Encoding encoding;
    int64_t count;
    int width;
} ListPlace;

// Passes over the list that comes next, without converting its numbers. Leaves `path` to the
// caller.
ListPlace list_pass(Lexer *lexer, int width);
// Close the lexer even if this fails.
ListReader list_reopen(const ListPlace *place, Lexer *lexer, Error *error);
