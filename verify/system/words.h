// A growing list of owned strings, such as the arguments of a command.
#pragma once

#include <stddef.h>

typedef struct {
    char **items; // ends in null once anything is added
    size_t count, capacity;
} Words;

// Takes ownership of `word`.
void words_take(Words *words, char *word);
void words_add(Words *words, const char *word);
void words_add_once(Words *words, const char *word);
// Adds each part of `text` between any of the `separators`, but for empty ones.
void words_split(Words *words, const char *text, const char *separators);

bool words_hold(const Words *words, const char *word);

// Release with free().
char *words_join(const Words *words, const char *separator);

void words_free(Words *words);
