#include "reports/page/escape.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

void write_html_text(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc(*text, stream);
    }
}

void add_csv_number(FILE *stream, double value) {
    fputc(',', stream);
    if (isfinite(value))
        fprintf(stream, "%.12g", value);
}

void write_gnuplot_text(FILE *stream, const char *text) {
    fputc('"', stream);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool plain = isalnum(byte) || byte > 127 || strchr(" -+=_.,:/()*", byte);
        fputc(plain ? byte : '_', stream);
    }
    fputc('"', stream);
}
