#include "bench/support/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

typedef struct {
    const char *name; // null ends a list
    double size;
} Unit;

static const Unit BYTES[] = {
    {"", 1},         {"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9}, {"TB", 1e12},
    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {0}};
static const Unit RATES[] = {{"", 1},       {"B/s", 1},     {"MB/s", 1e6},
                             {"GB/s", 1e9}, {"TB/s", 1e12}, {0}};
static const Unit DURATIONS[] = {{"", 1},        {"ns", 1e-9},    {"us", 1e-6}, {"ms", 1e-3},
                                 {"s", 1},       {"min", 60},     {"h", 3600},  {"d", 86400},
                                 {"day", 86400}, {"days", 86400}, {0}};

static bool parse_with(const Unit *units, const char *text, double *value) {
    char *rest = nullptr;
    *value = strtod(text, &rest);
    if (rest == text || !isfinite(*value) || *value < 0)
        return strcasecmp(text, "none") == 0;
    rest += strspn(rest, " \t");
    while (units->name && strcasecmp(units->name, rest) != 0)
        units++;
    *value *= units->size;
    return units->name != nullptr;
}

static bool parse_bytes(const Key *, const IniEntry *entry, void *field) {
    return parse_with(BYTES, entry->value, field);
}

static bool parse_rate(const Key *, const IniEntry *entry, void *field) {
    return parse_with(RATES, entry->value, field);
}

static bool parse_duration(const Key *, const IniEntry *entry, void *field) {
    return parse_with(DURATIONS, entry->value, field) && *(double *)field < 1e9;
}

static char *describe(const Key *key) {
    return format_text("%s", key->type == &KEY_BYTES ? "a size, such as 512 GiB or 64 GB"
                             : key->type == &KEY_RATE
                                 ? "a rate, such as 25 GB/s"
                                 : "a time, such as 2 us, 90 s, 30 min, 2 h or 2 days");
}

const KeyType KEY_BYTES = {.parse = parse_bytes, .describe = describe, .has_fractions = true};
const KeyType KEY_RATE = {.parse = parse_rate, .describe = describe, .has_fractions = true};
const KeyType KEY_DURATION = {.parse = parse_duration, .describe = describe, .has_fractions = true};

static Quantity quantity(double number, const char *unit) {
    Quantity result;
    snprintf(result.text, sizeof result.text, "%.*f %s", number < 10, number, unit);
    return result;
}

Quantity bytes_text(double bytes) {
    return bytes < 1e9 ? quantity(bytes / 1e6, "MB") : quantity(bytes / 1e9, "GB");
}

Quantity duration_text(double seconds) {
    return seconds < 120    ? quantity(seconds, "s")
           : seconds < 7200 ? quantity(seconds / 60, "min")
                            : quantity(seconds / 3600, "h");
}
