// Finds the known name that a misspelt one is closest to.
#pragma once

#include <stddef.h>

// Start with {.wanted = text} and offer each known name.
typedef struct {
    const char *wanted;
    char name[128];
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
