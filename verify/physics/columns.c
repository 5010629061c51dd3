#include "verify/physics/columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/ini_file.h"
#include "verify/system/files.h"

#define POINT_HINT "; decimals take a point"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_number(const char *word, double *value) {
    char *end = nullptr;
    *value = strtod(word, &end);
    return !*end && isfinite(*value);
}

static bool add_row(Columns *columns, const Words *words, const char *path, long line,
                    Error *error) {
    if (columns->rows == 0)
        columns->width = words->count;
    if (words->count != columns->width)
        return fail_at(error, path, line, "this row has %zu values, and the first has %zu",
                       words->count, columns->width);
    RESERVE(columns->values, columns->capacity, (columns->rows + 1) * columns->width);
    double *row = columns->values + columns->rows * columns->width;
    for (size_t at = 0; at < words->count; at++)
        if (!is_number(words->items[at], &row[at]))
            return fail_at(error, path, line, "'%.40s' is not a finite number" POINT_HINT,
                           words->items[at]);
    columns->rows++;
    return true;
}

// One kind of separator to a line, so that a decimal comma is never taken for one.
static Words split_line(const char *line) {
    Words parts = {};
    words_split(&parts, line, strchr(line, ';') ? ";" : strchr(line, ',') ? "," : " \t");
    Words words = {};
    for (size_t at = 0; at < parts.count; at++) {
        char *word = ini_bare_text(parts.items[at], strlen(parts.items[at]));
        if (word[0])
            words_add(&words, word);
        free(word);
    }
    words_free(&parts);
    return words;
}

// A first row with one damaged value is not taken for one.
static bool is_heading(const Words *words) {
    size_t numbers = 0;
    for (size_t at = 0; at < words->count; at++)
        numbers += is_number(words->items[at], &(double){});
    return 2 * numbers < words->count;
}

static bool read_lines(char *text, const char *path, Columns *columns, Error *error) {
    bool valid = true;
    for (long number = 1; valid && text; number++) {
        char *line = strsep(&text, "\n");
        Words words = split_line(strsep(&line, "#\r"));
        if (columns->rows == 0 && is_heading(&words)) {
            words_free(&columns->names);
            columns->names = words;
            continue;
        }
        valid = words.count == 0 || add_row(columns, &words, path, number, error);
        words_free(&words);
    }
    return valid &&
           (columns->rows > 0 || fail_at(error, path, 0, "it holds no row of numbers" POINT_HINT));
}

bool columns_read(const char *folder, const char *name, Columns *columns, Error *error) {
    *columns = (Columns){};
    char *path = format_text("%s/%s", folder, name);
    char *text = file_read(folder, name);
    size_t mark = strlen(BYTE_ORDER_MARK);
    bool valid = text ? read_lines(text + (strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0),
                                   path, columns, error)
                      : fail_at(error, path, 0, "it cannot be read");
    free(text);
    free(path);
    return valid;
}

Columns columns_of(const double *values, size_t rows, size_t width) {
    double *copy = memcpy(NEW(double, rows *width), values, rows * width * sizeof *values);
    return (Columns){.width = width, .rows = rows, .capacity = rows * width, .values = copy};
}

static int compare_rows(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

void columns_sort(Columns *columns) {
    if (columns->rows > 0)
        qsort(columns->values, columns->rows, columns->width * sizeof(double), compare_rows);
}

double columns_named(const Columns *columns, size_t row, const char *name) {
    for (size_t at = 0; at < columns->names.count && at < columns->width; at++)
        if (strcmp(columns->names.items[at], name) == 0)
            return columns_at(columns, row, at);
    return NAN;
}

double columns_interpolate(const Columns *columns, size_t column, double x) {
    if (columns->rows == 0 ||
        !(x >= columns_at(columns, 0, 0) && x <= columns_at(columns, columns->rows - 1, 0)))
        return NAN;
    size_t low = 0;
    size_t high = columns->rows - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(columns_at(columns, middle, 0) <= x ? &low : &high) = middle;
    }
    double width = columns_at(columns, high, 0) - columns_at(columns, low, 0);
    double share = width > 0 ? (x - columns_at(columns, low, 0)) / width : 0;
    return (1 - share) * columns_at(columns, low, column) +
           share * columns_at(columns, high, column);
}

void columns_free(Columns *columns) {
    words_free(&columns->names);
    free(columns->values);
    *columns = (Columns){};
}
