#include "solver/foam/lookup.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"

static int compile(const char *key, regex_t *pattern) {
    bool any_case = strncmp(key, "(?i)", 4) == 0;
    char *whole = format_text("^(%s)$", key + (any_case ? 4 : 0));
    int code = regcomp(pattern, whole, REG_EXTENDED | REG_NOSUB | (any_case ? REG_ICASE : 0));
    free(whole);
    return code;
}

bool foam_check_pattern(const Entry *entry, Error *error) {
    regex_t pattern;
    int code = compile(entry->key, &pattern);
    if (code == 0) {
        regfree(&pattern);
        return true;
    }
    char cause[128];
    regerror(code, &pattern, cause, sizeof cause);
    return foam_fail(entry, error, "\"%s\" is no regular expression: %s", entry->key, cause);
}

bool foam_key_matches(const Entry *entry, const char *name) {
    regex_t pattern;
    if (!entry->is_pattern || compile(entry->key, &pattern) != 0)
        return strcmp(entry->key, name) == 0;
    bool matches = regexec(&pattern, name, 0, nullptr, 0) == 0;
    regfree(&pattern);
    return matches;
}

const Entry *foam_find_exactly(const Entry *dictionary, const char *key) {
    for (size_t at = 0; at < foam_count_entries(dictionary); at++)
        if (strcmp(dictionary->entries[at].key, key) == 0)
            return &dictionary->entries[at];
    return nullptr;
}

const Entry *foam_peek(const Entry *dictionary, const char *key) {
    const Entry *found = foam_find_exactly(dictionary, key);
    for (size_t at = foam_count_entries(dictionary); !found && at-- > 0;)
        if (dictionary->entries[at].is_pattern && foam_key_matches(&dictionary->entries[at], key))
            found = &dictionary->entries[at];
    return found;
}

const Entry *foam_mark(const Entry *entry, Usage usage) {
    if (entry && entry->usage < usage)
        ((Entry *)entry)->usage = usage;
    return entry;
}

const Entry *foam_find(const Entry *dictionary, const char *key) {
    return foam_mark(foam_peek(dictionary, key), USAGE_READ);
}

const Entry *foam_require(const Entry *dictionary, const char *key, Error *error) {
    const Entry *found = foam_find(dictionary, key);
    if (!found && dictionary)
        (void)foam_fail(dictionary, error, "%s lacks the entry '%s'",
                        dictionary->key[0] ? dictionary->key : "the file", key);
    return found;
}

const char *foam_token(const Entry *entry, size_t place) {
    return entry && !entry->is_dictionary && place < entry->count ? entry->tokens[place].text : "";
}

const char *foam_word_or(const Entry *dictionary, const char *key, const char *otherwise) {
    const Entry *entry = foam_find(dictionary, key);
    return entry ? foam_token(entry, 0) : otherwise;
}

// Names what stands in the way, if that is a macro or a directive.
static bool fail_to_read(const Entry *entry, const char *expected, Error *error) {
    foam_mark(entry, USAGE_READ_WHOLE);
    for (size_t at = 0; !entry->is_dictionary && at < entry->count; at++) {
        const char *word = entry->tokens[at].text;
        if (*word == '$' || *word == '#')
            return foam_fail(entry, error, "%s: %s is %s", entry->key, word,
                             *word == '$' ? "not defined" : "not supported; give its result");
    }
    return foam_fail(entry, error, "%s must be %s, not '%s%s%s%s'", entry->key, expected,
                     entry->is_dictionary ? "{" : foam_token(entry, 0), entry->count > 1 ? " " : "",
                     foam_token(entry, 1), entry->count > 2 ? " ..." : "");
}

bool foam_switch_or(const Entry *dictionary, const char *key, bool otherwise, Error *error) {
    static const char *const WORDS[] = {"no", "yes", "off", "on", "false", "true", "0",
                                        "1",  "n",   "y",   "f",  "t",     "none", "any"};
    const Entry *entry = foam_find(dictionary, key);
    for (size_t at = 0; entry && at < COUNT_OF(WORDS); at++)
        if (entry->count == 1 && strcmp(foam_token(entry, 0), WORDS[at]) == 0)
            return at % 2;
    return entry ? fail_to_read(entry, "on or off", error) : otherwise;
}

bool foam_check_word(const Entry *entry, Error *error) {
    const char *word = foam_token(entry, 0);
    return (*word && entry->count == 1 && *word != '$' && *word != '#') ||
           fail_to_read(entry, "one word", error);
}

static bool is_unit(const Entry *entry, size_t index) {
    return !entry->is_dictionary && index < entry->count && entry->tokens[index].kind == TOKEN_UNIT;
}

static bool read_unit_factor(const Entry *entry, size_t index, Dimensions expected, double *factor,
                             Error *error) {
    const char *string = foam_token(entry, index);
    Unit unit;
    if (!foam_parse_unit(string, &unit))
        return foam_fail(entry, error, "%s: %s is not a supported unit of mass, length and time",
                         entry->key, string);
    *factor = unit.factor;
    return memcmp(&unit.dimensions, &expected, sizeof expected) == 0 ||
           foam_fail(entry, error, "%s: expected the dimensions [%d %d %d 0 0 0 0], found %s",
                     entry->key, expected.mass, expected.length, expected.time, string);
}

bool foam_check_dimensions(const Entry *entry, Dimensions expected, Error *error) {
    double factor = 1;
    if (entry->count != 1 || !is_unit(entry, 0))
        return fail_to_read(entry, "in square brackets", error);
    return read_unit_factor(entry, 0, expected, &factor, error) &&
           (factor == 1 || foam_fail(entry, error, "%s: expected SI units, found %s", entry->key,
                                     foam_token(entry, 0)));
}

// `tokens` is [count], and must be exactly one scalar or vector.
static bool read_value(const Token *tokens, size_t count, int width, double factor, double *value) {
    size_t brackets = width > 1;
    if (count != (size_t)width + 2 * brackets || (brackets && *tokens->text != '('))
        return false;
    for (size_t index = 0; index < (size_t)width; index++) {
        value[index] = tokens[brackets + index].number * factor;
        if (tokens[brackets + index].kind != TOKEN_NUMBER || !isfinite(value[index]))
            return false;
    }
    return true;
}

static bool is_token(const Entry *entry, size_t index, const char *word) {
    return strcmp(foam_token(entry, index), word) == 0;
}

// The forms are: [NAME] [UNIT] [uniform|constant|nonuniform] [UNIT] VALUE [UNIT], with at most one
// unit; and the dictionary { type constant; value ...; }.
static bool read_values(const Entry *entry, int width, Dimensions dimensions, const char *expected,
                        FoamValues *values, Error *error) {
    *values = (FoamValues){.list_factor = 1};
    if (is_token(foam_find(entry, "type"), 0, "constant") && foam_peek(entry, "value"))
        entry = foam_find(entry, "value");
    if (entry->is_dictionary || entry->count == 0)
        return fail_to_read(entry, expected, error);
    bool is_list = is_token(entry, 0, "nonuniform");
    size_t first = is_list || is_token(entry, 0, "uniform") || is_token(entry, 0, "constant") ||
                   (entry->tokens->kind == TOKEN_WORD && is_unit(entry, 1) && entry->count > 2);
    size_t end = entry->count;
    size_t unit_index = is_unit(entry, first)     ? first++
                        : is_unit(entry, end - 1) ? --end
                                                  : SIZE_MAX;
    first += unit_index == 0 && is_token(entry, first, "constant");
    if (unit_index != SIZE_MAX &&
        !read_unit_factor(entry, unit_index, dimensions, &values->list_factor, error))
        return false;
    const Token *tokens = entry->tokens + first;
    if (is_list && end == first + 1 && tokens->list && tokens->list->width == width)
        values->list = tokens->list;
    bool is_valid =
        is_list ? values->list != nullptr
                : read_value(tokens, end - first, width, values->list_factor, values->uniform);
    if (is_list && is_token(entry, first, "0")) { // nonuniform 0(), without an element type
        static const ListPlace EMPTY_LIST = {.path = ""};
        values->list = &EMPTY_LIST;
        return true;
    }
    return is_valid || fail_to_read(entry, expected, error);
}

bool foam_number(const Entry *entry, Dimensions dimensions, double *value, Error *error) {
    FoamValues values;
    if (!entry)
        return true;
    if (!read_values(entry, 1, dimensions, "a number", &values, error))
        return false;
    if (values.list)
        return fail_to_read(entry, "a number", error);
    *value = values.uniform[0];
    return true;
}

bool foam_values(const Entry *entry, int width, Dimensions dimensions, FoamValues *values,
                 Error *error) {
    *values = (FoamValues){};
    return entry &&
           read_values(entry, width, dimensions,
                       width == 1 ? "uniform, constant or a nonuniform List<scalar>"
                                  : "a uniform or constant vector, or a nonuniform List<vector>",
                       values, error);
}
