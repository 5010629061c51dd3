// Recursive descent. After an error the text counts as ended, and every rule returns node 0.
#include "solver/case/formula/parser.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/nearest.h"

enum { MAX_DEPTH = 200, MAX_NAME = 63 };

typedef struct {
    Scope *scope;
    Graph *graph;
    const IniEntry *entry;
    const char *at; // in entry->value
    int depth;      // of brackets, signs and names within names
    Error *error;
} Parser;

static const char DERIVATIVE[] = "diff";

static const struct {
    const char *name;
    Operation operation;
} FUNCTIONS[] = {{"abs", OP_ABS},   {"sign", OP_SIGN}, {"floor", OP_FLOOR}, {"ceil", OP_CEIL},
                 {"sqrt", OP_SQRT}, {"exp", OP_EXP},   {"log", OP_LOG},     {"ln", OP_LOG},
                 {"sin", OP_SIN},   {"cos", OP_COS},   {"tan", OP_TAN},     {"asin", OP_ASIN},
                 {"acos", OP_ACOS}, {"atan", OP_ATAN}, {"atan2", OP_ATAN2}, {"sinh", OP_SINH},
                 {"cosh", OP_COSH}, {"tanh", OP_TANH}, {"erf", OP_ERF},     {"pow", OP_POWER},
                 {"mod", OP_MOD},   {"min", OP_MIN},   {"max", OP_MAX},     {"if", OP_SELECT}};

// OP_NUMBER if there is none.
static Operation function_named(const char *name) {
    for (size_t at = 0; at < COUNT_OF(FUNCTIONS); at++)
        if (strcasecmp(FUNCTIONS[at].name, name) == 0)
            return FUNCTIONS[at].operation;
    return OP_NUMBER;
}

static bool is_function(const char *name) {
    return function_named(name) != OP_NUMBER || strcasecmp(name, DERIVATIVE) == 0;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

bool is_symbol_name(const char *name) {
    size_t length = word_length(name);
    return length > 0 && length <= MAX_NAME && !name[length] && !isdigit((unsigned char)name[0]) &&
           !is_function(name);
}

static bool failed(const Parser *parser) {
    return parser->error->status != STATUS_PASSED;
}

[[gnu::format(printf, 3, 4)]] static int refuse(Parser *parser, const char *where,
                                                const char *format, ...) {
    if (failed(parser))
        return 0;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const IniEntry *entry = parser->entry;
    char *place = ini_entry_place(entry, (size_t)(where - entry->value));
    error_set_at(parser->error, place, 0, "%s.%s: %s", entry->section, entry->key, cause);
    free(place);
    return 0;
}

static const char *next(Parser *parser) {
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return parser->at;
}

static bool take(Parser *parser, const char *token) {
    bool found = !failed(parser) && strncmp(next(parser), token, strlen(token)) == 0;
    parser->at += found ? strlen(token) : 0;
    return found;
}

// For what stands where an operator should.
static const char *advice_on(const char *at, size_t length) {
    if (*at == ',' && isdigit((unsigned char)at[1]))
        return "; write decimals with a point";
    if (*at == '=')
        return "; compare with ==";
    if ((length == 3 && strncasecmp(at, "and", 3) == 0) ||
        (length == 2 && strncasecmp(at, "or", 2) == 0))
        return "; join conditions with && or ||";
    if (tolower((unsigned char)*at) == 'd' && strspn(at + 1, "0123456789") == length - 1)
        return "; write an exponent with e, and a product with *";
    return length || *at == '(' ? "; write a product with *" : "";
}

static int refuse_next(Parser *parser, const char *expected) {
    const char *at = next(parser);
    if (!*at)
        return refuse(parser, at, "the formula ends where %s should follow", expected);
    if (!isprint((unsigned char)*at) || !isascii((unsigned char)*at))
        return refuse(parser, at, "this character is not ASCII; type - * ^ and pi plainly");
    size_t length = word_length(at);
    return refuse(parser, at, "expected %s, not '%.*s'%s", expected,
                  length > MAX_NAME ? MAX_NAME
                  : length          ? (int)length
                                    : 1,
                  at, advice_on(at, length));
}

static void close_bracket(Parser *parser, const char *opening) {
    if (take(parser, ")"))
        return;
    if (*next(parser))
        refuse_next(parser, "an operator or ')'");
    else
        refuse(parser, opening, "this bracket is not closed");
}

static int apply(Parser *parser, Operation operation, int first, int second) {
    return graph_apply(parser->graph, operation, first, second, 0);
}

static int choice(Parser *parser);
static int signed_power(Parser *parser);
static int symbol_node(Scope *scope, Symbol *symbol, int depth, Error *error);

static int deeper(Parser *parser, int (*rule)(Parser *)) {
    if (parser->depth >= MAX_DEPTH)
        return refuse(parser, next(parser), "brackets and names nest more than %d deep", MAX_DEPTH);
    parser->depth++;
    int node = rule(parser);
    parser->depth--;
    return node;
}

static int number(Parser *parser) {
    const char *start = parser->at;
    char *end = nullptr;
    double value = strtod(start, &end);
    parser->at = end;
    if (isinf(value))
        return refuse(parser, start, "this number is too large");
    int node = graph_number(parser->graph, value);
    // As in any other value of a case file.
    if (word_length(end) != 2 || strncasecmp(end, "pi", 2) != 0)
        return node;
    parser->at += 2;
    if (*next(parser) == '^' || strncmp(parser->at, "**", 2) == 0)
        return refuse(parser, end, "a power of this is ambiguous; write the product with *");
    return apply(parser, OP_MULTIPLY, node, scope_find(parser->scope, "pi")->node);
}

static int call(Parser *parser, const char *name, const char *start) {
    const char *opening = parser->at - 1;
    Operation operation = function_named(name);
    bool chains = operation == OP_MIN || operation == OP_MAX;
    int operands[3] = {};
    int count = 0;
    do {
        if (chains && count == 2)
            operands[--count - 1] = apply(parser, operation, operands[0], operands[1]);
        operands[count < 2 ? count : 2] = deeper(parser, choice);
        count++;
    } while (take(parser, ","));
    close_bracket(parser, opening);
    int wanted = operation == OP_NUMBER ? 2 : operand_count(operation);
    if (failed(parser) || count != wanted)
        return refuse(parser, start, "%s takes %d argument%s, not %d", name, wanted,
                      chains       ? "s or more"
                      : wanted > 1 ? "s"
                                   : "",
                      count);
    if (operation != OP_NUMBER)
        return graph_apply(parser->graph, operation, operands[0], operands[1], operands[2]);
    Operation input = parser->graph->nodes[operands[1]].operation;
    return input <= OP_T ? graph_derivative(parser->graph, operands[0], input)
                         : refuse(parser, start, "diff's second argument is x, y, z or t");
}

static int refuse_unknown(Parser *parser, const char *name, const char *start, bool called) {
    Nearest nearest = {.wanted = name};
    for (size_t at = 0; called && at < COUNT_OF(FUNCTIONS); at++)
        nearest_offer(&nearest, FUNCTIONS[at].name);
    if (called)
        nearest_offer(&nearest, DERIVATIVE);
    for (size_t at = 0; !called && at < parser->scope->count; at++)
        if (parser->scope->symbols[at].name[0])
            nearest_offer(&nearest, parser->scope->symbols[at].name);
    return refuse(parser, start, "unknown %s '%s'; did you mean '%s'?%s",
                  called ? "function" : "name", name, nearest.name,
                  called ? "" : " New names go under [define]");
}

static int named(Parser *parser) {
    const char *start = parser->at;
    size_t length = word_length(start);
    if (length > MAX_NAME)
        return refuse(parser, start, "a name has at most %d characters", MAX_NAME);
    char name[MAX_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    parser->at += length;
    if (is_function(name))
        return take(parser, "(") ? call(parser, name, start)
                                 : refuse(parser, start, "a function needs brackets: %s(x)", name);
    Symbol *symbol = scope_find(parser->scope, name);
    if (!symbol)
        return refuse_unknown(parser, name, start, *next(parser) == '(');
    if (symbol->being_read)
        return refuse(parser, start, "'%s' depends on itself", name);
    return symbol_node(parser->scope, symbol, parser->depth + 1, parser->error);
}

static int operand(Parser *parser) {
    const char *start = next(parser);
    if (failed(parser))
        return 0;
    if (isdigit((unsigned char)start[*start == '.']))
        return number(parser);
    if (word_length(start) > 0)
        return named(parser);
    if (!take(parser, "("))
        return refuse_next(parser, "a number, a name or '('");
    int node = deeper(parser, choice);
    close_bracket(parser, start);
    return node;
}

// -a^b is -(a^b), and a^b^c is a^(b^c).
static int signed_power(Parser *parser) {
    if (take(parser, "+"))
        return deeper(parser, signed_power);
    if (take(parser, "-"))
        return apply(parser, OP_NEGATE, deeper(parser, signed_power), 0);
    if (take(parser, "!")) {
        int negated = deeper(parser, signed_power);
        return apply(parser, OP_EQUAL, negated, graph_number(parser->graph, 0));
    }
    int base = operand(parser);
    bool raised = take(parser, "^") || take(parser, "**");
    return raised ? apply(parser, OP_POWER, base, deeper(parser, signed_power)) : base;
}

static int product(Parser *parser) {
    int node = signed_power(parser);
    for (bool times; (times = take(parser, "*")) || take(parser, "/");) {
        const char *start = next(parser);
        char *end = nullptr;
        if (!times && isdigit((unsigned char)start[*start == '.']) && strtod(start, &end) >= 0 &&
            strncasecmp(end, "pi", 2) == 0)
            return refuse(parser, start, "a division by this is ambiguous; put it in brackets");
        node = apply(parser, times ? OP_MULTIPLY : OP_DIVIDE, node, signed_power(parser));
    }
    return node;
}

static int sum(Parser *parser) {
    int node = product(parser);
    for (bool plus; (plus = take(parser, "+")) || take(parser, "-");)
        node = apply(parser, plus ? OP_ADD : OP_SUBTRACT, node, product(parser));
    return node;
}

static const struct Comparison {
    const char *token;
    Operation operation;
    bool swapped;
} COMPARISONS[] = {{"<=", OP_AT_MOST, false}, {">=", OP_AT_MOST, true}, {"<", OP_LESS, false},
                   {">", OP_LESS, true},      {"==", OP_EQUAL, false},  {"!=", OP_UNEQUAL, false}};

static const struct Comparison *take_comparison(Parser *parser) {
    for (size_t at = 0; at < COUNT_OF(COMPARISONS); at++)
        if (take(parser, COMPARISONS[at].token))
            return &COMPARISONS[at];
    return nullptr;
}

static int comparison(Parser *parser) {
    int sides[2] = {sum(parser), 0};
    const struct Comparison *found = take_comparison(parser);
    if (!found)
        return sides[0];
    sides[1] = sum(parser);
    const char *after = next(parser);
    if (take_comparison(parser))
        return refuse(parser, after, "comparisons do not chain; write a < b && b < c");
    return apply(parser, found->operation, sides[found->swapped], sides[!found->swapped]);
}

// The right side counts only where the left leaves the answer open, as in C.
static int logical(Parser *parser, const char *token, int (*side)(Parser *)) {
    int node = side(parser);
    while (take(parser, token)) {
        bool is_or = token[0] == '|';
        int right = side(parser);
        right = apply(parser, OP_UNEQUAL, right, graph_number(parser->graph, 0));
        int settled = graph_number(parser->graph, is_or);
        node = graph_apply(parser->graph, OP_SELECT, node, is_or ? settled : right,
                           is_or ? right : settled);
    }
    return node;
}

static int conjunction(Parser *parser) {
    return logical(parser, "&&", comparison);
}

static int choice(Parser *parser) {
    int condition = logical(parser, "||", conjunction);
    if (!take(parser, "?"))
        return condition;
    int then = deeper(parser, choice);
    if (!take(parser, ":"))
        return refuse_next(parser, "the ':' of a ? b : c");
    return graph_apply(parser->graph, OP_SELECT, condition, then, deeper(parser, choice));
}

static int symbol_node(Scope *scope, Symbol *symbol, int depth, Error *error) {
    if (symbol->node != NO_NODE)
        return symbol->node;
    const char *text = symbol->entry->value;
    Parser parser = {scope, &scope->graph, symbol->entry, text, depth - 1, error};
    if (strlen(text) > INI_MAX_VALUE)
        return refuse(&parser, text, "the limit is %d characters", INI_MAX_VALUE);
    symbol->being_read = true;
    int node = deeper(&parser, choice);
    symbol->being_read = false;
    if (*next(&parser) == ')')
        refuse(&parser, parser.at, "this bracket was never opened");
    else if (*parser.at)
        refuse_next(&parser, "an operator");
    if (scope->graph.overflowed)
        refuse(&parser, text, "a case's formulas may hold %d different operations", MAX_NODES);
    return symbol->node = node;
}

void scope_add(Scope *scope, const char *name, const IniEntry *entry, int node) {
    RESERVE(scope->symbols, scope->capacity, scope->count + 1);
    scope->symbols[scope->count++] = (Symbol){name, entry, entry ? NO_NODE : node, false};
}

Symbol *scope_find(const Scope *scope, const char *name) {
    for (size_t at = 0; at < scope->count; at++)
        if (strcasecmp(scope->symbols[at].name, name) == 0)
            return &scope->symbols[at];
    return nullptr;
}

bool scope_compile(Scope *scope, Error *error) {
    for (size_t at = 0; at < scope->count && error->status == STATUS_PASSED; at++)
        symbol_node(scope, &scope->symbols[at], 0, error);
    return error->status == STATUS_PASSED;
}

void scope_free(Scope *scope) {
    graph_free(&scope->graph);
    free(scope->symbols);
}
