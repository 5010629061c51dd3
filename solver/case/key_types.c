// The types of value that a key can have.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/base/portable_math.h"
#include "solver/case/keys.h"

static bool is_none(const IniEntry *entry) {
    return strcasecmp(entry->value, "none") == 0;
}

static char *append(char *text, const char *separator, const char *more) {
    char *longer = format_text("%s%s%s", text, separator, more);
    free(text);
    return longer;
}

static bool in_range(const Key *key, double value) {
    return key->excludes_limits ? key->least < value && value < key->most
                                : key->least <= value && value <= key->most;
}

// Each scanner reads one number and moves `*text` past it.
static bool scan_real(const Key *key, const char **text, double *value) {
    char *end = nullptr;
    *value = strtod(*text, &end);
    bool has_digits = end != *text;
    if (!has_digits)
        end += strspn(end, " \t");
    const char *suffix = has_digits && *end == '*' ? end + 1 : end;
    bool has_pi = strncasecmp(suffix, "pi", 2) == 0;
    if (has_pi)
        *value = (has_digits ? *value : 1) * PI;
    *text = has_pi ? suffix + 2 : end;
    return (has_digits || has_pi) && isfinite(*value) && in_range(key, *value);
}

static bool scan_count(const Key *key, const char **text, int64_t *value) {
    char *end = nullptr;
    errno = 0;
    *value = strtoll(*text, &end, 10);
    bool whole = end != *text && errno == 0;
    // 1e6 and 2.5e6 are counts, but 1.000 may mean one or a thousand.
    const char *exponent = end + strspn(end, ".0123456789");
    if (whole && tolower((unsigned char)*exponent) == 'e') {
        double real = strtod(*text, &end);
        whole = fabs(real) < 0x1p53 && real == floor(real);
        *value = whole ? (int64_t)real : 0;
    }
    *text = end;
    return whole && in_range(key, (double)*value);
}

static bool ends_number(const char *text, bool last) {
    return last ? *text == '\0' : isspace((unsigned char)*text);
}

static bool scan_reals(const Key *key, const char *text, int count, double *values) {
    for (int at = 0; at < count; at++)
        if (!scan_real(key, &text, &values[at]) || !ends_number(text, at == count - 1))
            return false;
    return true;
}

static bool scan_counts(const Key *key, const char *text, int count, int64_t *values) {
    for (int at = 0; at < count; at++)
        if (!scan_count(key, &text, &values[at]) || !ends_number(text, at == count - 1))
            return false;
    return true;
}

static char *describe_numbers(const Key *key) {
    const KeyType *type = key->type;
    bool three = type == &KEY_THREE_COUNTS || type == &KEY_THREE_REALS;
    char *text = format_text("%s %snumber%s", three ? "three" : "a",
                             type->has_fractions ? "" : "whole ", three ? "s" : "");
    char range[96];
    if (isinf(key->most))
        snprintf(range, sizeof range, key->excludes_limits ? "above %.15g" : "from %.15g up",
                 key->least);
    else
        snprintf(range, sizeof range,
                 key->excludes_limits ? "above %.15g and below %.15g" : "from %.15g to %.15g",
                 key->least, key->most);
    return append(append(text, " ", range), "", three ? ", with spaces between them" : "");
}

static bool parse_int(const Key *key, const IniEntry *entry, void *field) {
    int64_t value = 0;
    bool valid = scan_counts(key, entry->value, 1, &value);
    *(int *)field = (int)value;
    return valid;
}

static char *format_int(const Key *, const void *field) {
    return format_text("%d", *(const int *)field);
}

static bool parse_count(const Key *key, const IniEntry *entry, void *field) {
    *(int64_t *)field = INT64_MAX;
    return (key->type == &KEY_COUNT_LIMIT && is_none(entry)) ||
           scan_counts(key, entry->value, 1, field);
}

static char *format_count(const Key *key, const void *field) {
    int64_t value = *(const int64_t *)field;
    return key->type == &KEY_COUNT_LIMIT && value == INT64_MAX ? format_text("none")
                                                               : format_text("%" PRId64, value);
}

static bool parse_three_counts(const Key *key, const IniEntry *entry, void *field) {
    memset(field, 0, 3 * sizeof(int64_t));
    return is_none(entry) || scan_counts(key, entry->value, 3, field);
}

static char *format_three_counts(const Key *, const void *field) {
    const int64_t *values = field;
    return values[0] == 0
               ? format_text("none")
               : format_text("%" PRId64 " %" PRId64 " %" PRId64, values[0], values[1], values[2]);
}

static bool parse_real(const Key *key, const IniEntry *entry, void *field) {
    *(double *)field = INFINITY;
    return ((key->type == &KEY_REAL_LIMIT || key->type == &KEY_TOLERANCE) && is_none(entry)) ||
           scan_reals(key, entry->value, 1, field);
}

// With the fewest digits that give the same bits back.
static char *format_real(const Key *, const void *field) {
    double value = *(const double *)field;
    char text[32] = "none";
    for (int digits = 15; digits <= 17 && isfinite(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, nullptr) == value)
            break;
    }
    return format_text("%s", text);
}

static bool parse_three_reals(const Key *key, const IniEntry *entry, void *field) {
    return scan_reals(key, entry->value, 3, field);
}

static char *format_three_reals(const Key *key, const void *field) {
    char *text = format_real(key, field);
    for (int axis = 1; axis < 3; axis++) {
        char *next = format_real(key, (const double *)field + axis);
        text = append(text, " ", next);
        free(next);
    }
    return text;
}

static bool parse_choice(const Key *key, const IniEntry *entry, void *field) {
    for (unsigned index = 0; key->choice(index); index++)
        if (strcasecmp(key->choice(index), entry->value) == 0) {
            *(unsigned *)field = index;
            return true;
        }
    return false;
}

static char *format_choice(const Key *key, const void *field) {
    return format_text("%s", key->choice(*(const unsigned *)field));
}

static char *describe_choice(const Key *key) {
    char *text = format_text("%s", key->choice(0));
    for (size_t index = 1; key->choice(index); index++)
        text = append(text, key->choice(index + 1) ? ", " : " or ", key->choice(index));
    return text;
}

static bool parse_axes(const Key *, const IniEntry *entry, void *field) {
    bool *axes = field;
    const char *text = entry->value;
    axes[0] = strpbrk(text, "xX");
    axes[1] = strpbrk(text, "yY");
    axes[2] = strpbrk(text, "zZ");
    return is_none(entry) || (text[0] && text[strspn(text, "xyzXYZ, ")] == '\0');
}

static char *format_axes(const Key *, const void *field) {
    const bool *axes = field;
    if (!axes[0] && !axes[1] && !axes[2])
        return format_text("none");
    return format_text("%s%s%s", axes[0] ? "x" : "", axes[1] ? "y" : "", axes[2] ? "z" : "");
}

static char *describe_axes(const Key *) {
    return format_text("any of the letters xyz, or none");
}

static bool parse_text(const Key *key, const IniEntry *entry, void *field) {
    char **text = field;
    free(*text);
    if (key->type == &KEY_TEXT)
        *text = format_text("%s", entry->value);
    else
        *text = entry->value[0] && !is_none(entry) ? ini_entry_path(entry) : nullptr;
    return true;
}

static char *format_stored_text(const Key *, const void *field) {
    const char *text = *(char *const *)field;
    return format_text("%s", text ? text : "none");
}

static char *describe_text(const Key *key) {
    return format_text("%s", key->type == &KEY_TEXT ? "text" : "a path");
}

static bool parse_real_or_auto(const Key *key, const IniEntry *entry, void *field) {
    *(double *)field = 0;
    return strcasecmp(entry->value, "auto") == 0 || parse_real(key, entry, field);
}

static char *format_real_or_auto(const Key *key, const void *field) {
    return *(const double *)field == 0 ? format_text("auto") : format_real(key, field);
}

static char *describe_real_or_auto(const Key *key) {
    return append(describe_numbers(key), ", or ",
                  key->type == &KEY_TOLERANCE ? "auto or none" : "auto");
}

const KeyType KEY_REAL_AUTO = {parse_real_or_auto, format_real_or_auto, describe_real_or_auto,
                               true};
const KeyType KEY_TOLERANCE = {parse_real_or_auto, format_real_or_auto, describe_real_or_auto,
                               true};
const KeyType KEY_INT = {parse_int, format_int, describe_numbers, false};
const KeyType KEY_COUNT = {parse_count, format_count, describe_numbers, false};
const KeyType KEY_COUNT_LIMIT = {parse_count, format_count, describe_numbers, false};
const KeyType KEY_THREE_COUNTS = {parse_three_counts, format_three_counts, describe_numbers, false};
const KeyType KEY_REAL = {parse_real, format_real, describe_numbers, true};
const KeyType KEY_REAL_LIMIT = {parse_real, format_real, describe_numbers, true};
const KeyType KEY_THREE_REALS = {parse_three_reals, format_three_reals, describe_numbers, true};
const KeyType KEY_CHOICE = {parse_choice, format_choice, describe_choice, false};
const KeyType KEY_AXES = {parse_axes, format_axes, describe_axes, false};
const KeyType KEY_TEXT = {parse_text, format_stored_text, describe_text, false};
const KeyType KEY_PATH = {parse_text, format_stored_text, describe_text, false};
