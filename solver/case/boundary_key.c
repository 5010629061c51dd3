#include "solver/case/boundary_key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/physics/choices.h"

KEY_CHOICES(type_name, BOUNDARY_TYPES(ROW_NAME))

static const Key TYPE = {.type = &KEY_CHOICE, .choice = type_name};
static const BoundaryCondition PLAIN = {.pressure = 1};

#define FIELD(name) .offset = offsetof(BoundaryCondition, name)
#define POSITIVE .most = INFINITY, .excludes_limits = true

static const struct {
    BoundaryType owner;
    size_t count; // of numbers
    Key key;
} OPTIONS[] = {
    {BOUNDARY_WALL, 1, {.name = "temperature", .type = &KEY_REAL, FIELD(temperature), POSITIVE}},
    {BOUNDARY_WALL,
     3,
     {.name = "velocity",
      .type = &KEY_THREE_REALS,
      FIELD(velocity),
      .least = -INFINITY,
      .most = INFINITY}},
    {BOUNDARY_OUTFLOW, 1, {.name = "pressure", .type = &KEY_REAL, FIELD(pressure), POSITIVE}},
};

// Cuts the next `count` words off `*rest`.
static char *take_words(char **rest, size_t count) {
    char *start = *rest + strspn(*rest, " \t");
    char *end = start;
    for (size_t word = 0; word < count; word++) {
        end += strspn(end, " \t");
        end += strcspn(end, " \t");
    }
    *rest = end + (*end != '\0');
    *end = '\0';
    return start;
}

static bool parse_words(const Key *key, IniEntry entry, char **rest, size_t count, void *target) {
    entry.value = take_words(rest, count);
    return key->type->parse(key, &entry, (char *)target + key->offset);
}

static bool parse_boundary(const Key *key, const IniEntry *entry, void *field) {
    (void)key;
    BoundaryCondition *condition = field;
    *condition = PLAIN;
    char *text = format_text("%s", entry->value);
    char *rest = text;
    bool valid = parse_words(&TYPE, *entry, &rest, 1, &condition->type);
    while (valid && *rest) {
        const char *name = take_words(&rest, 1);
        valid = false;
        for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
            if (OPTIONS[i].owner == condition->type && strcasecmp(name, OPTIONS[i].key.name) == 0)
                valid = parse_words(&OPTIONS[i].key, *entry, &rest, OPTIONS[i].count, condition);
    }
    free(text);
    return valid;
}

static char *format_boundary(const Key *key, const void *field) {
    (void)key;
    char *text = key_format(&TYPE, field);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        char *value = key_format(&OPTIONS[i].key, field);
        char *plain = key_format(&OPTIONS[i].key, &PLAIN);
        if (strcmp(value, plain) != 0) {
            char *longer = format_text("%s %s %s", text, OPTIONS[i].key.name, value);
            free(text);
            text = longer;
        }
        free(plain);
        free(value);
    }
    return text;
}

static char *describe_boundary(const Key *) {
    char *types = KEY_CHOICE.describe(&TYPE);
    char *text = format_text("%s; wall may go on with 'temperature T' and 'velocity U V W', and "
                             "outflow with 'pressure P'",
                             types);
    free(types);
    return text;
}

const KeyType KEY_BOUNDARY = {parse_boundary, format_boundary, describe_boundary, true};
