// Turns the text of formulas into a graph.
#pragma once

#include "solver/case/formula/graph.h"
#include "solver/case/ini_file.h"

// A name that formulas may use, in any letter case.
typedef struct {
    const char *name;
    const IniEntry *entry; // its formula, or null
    int node;              // NO_NODE until the formula has been read
    bool being_read;
} Symbol;

typedef struct {
    Graph graph;
    Symbol *symbols;
    size_t count, capacity;
} Scope;

// Both `name` and `entry` must outlive the scope.
void scope_add(Scope *scope, const char *name, const IniEntry *entry, int node);
// null if there is none.
Symbol *scope_find(const Scope *scope, const char *name);
// Sets the node of each symbol. A formula may use symbols that were added after it.
bool scope_compile(Scope *scope, Error *error);
void scope_free(Scope *scope);

// Letters, digits and underscores, starting with no digit, and not the name of a function.
bool is_symbol_name(const char *name);
