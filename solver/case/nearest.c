#include "solver/case/nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Levenshtein's distance, ignoring letter case.
static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    size_t *row = NEW(size_t, length + 1);
    for (size_t column = 0; column <= length; column++)
        row[column] = column;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            size_t replaced = diagonal + (tolower((unsigned char)*from) !=
                                          tolower((unsigned char)to[column - 1]));
            diagonal = row[column];
            row[column] = least(replaced, least(row[column], row[column - 1]) + 1);
        }
    }
    size_t distance = row[length];
    free(row);
    return distance;
}

static const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

void nearest_offer(Nearest *nearest, const char *name) {
    // The part after the dot weighs most, so the right key in the wrong section is found.
    size_t distance = edit_distance(nearest->wanted, name) +
                      2 * edit_distance(last_part(nearest->wanted), last_part(name));
    if (nearest->name[0] && distance >= nearest->distance)
        return;
    nearest->distance = distance;
    snprintf(nearest->name, sizeof nearest->name, "%s", name);
}
