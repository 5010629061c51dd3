#include "solver/base/csv_text.h"

#include <string.h>

static bool is_formula(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r\n", first);
}

bool csv_text_is_plain(const char *text) {
    return !is_formula(text) && !strpbrk(text, ",\"\r\n");
}

void write_csv_text(FILE *stream, const char *text) {
    fputs(is_formula(text) ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}
