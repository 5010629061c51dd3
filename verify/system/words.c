#include "verify/system/words.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

void words_take(Words *words, char *word) {
    RESERVE(words->items, words->capacity, words->count + 2);
    words->items[words->count++] = word;
    words->items[words->count] = nullptr;
}

void words_add(Words *words, const char *word) {
    words_take(words, format_text("%s", word));
}

void words_add_once(Words *words, const char *word) {
    if (!words_hold(words, word))
        words_add(words, word);
}

void words_split(Words *words, const char *text, const char *separators) {
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        words_take(words, format_text("%.*s", (int)length, text));
        text += length;
    }
}

bool words_hold(const Words *words, const char *word) {
    for (size_t at = 0; at < words->count; at++)
        if (strcmp(words->items[at], word) == 0)
            return true;
    return false;
}

char *words_join(const Words *words, const char *separator) {
    size_t length = 1;
    for (size_t at = 0; at < words->count; at++)
        length += strlen(separator) + strlen(words->items[at]);
    char *text = NEW(char, length);
    char *end = text;
    for (size_t at = 0; at < words->count; at++)
        end = stpcpy(stpcpy(end, at ? separator : ""), words->items[at]);
    return text;
}

void words_free(Words *words) {
    for (size_t at = 0; at < words->count; at++)
        free(words->items[at]);
    free(words->items);
    *words = (Words){};
}
