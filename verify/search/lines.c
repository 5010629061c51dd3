#include "verify/search/lines.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

static void read_fields(FILE *file, Words *fields) {
    words_free(fields);
    char *line = nullptr;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    if (length > 0 && line[length - 1] == '\n')
        words_split(fields, line, ",\r\n");
    free(line);
}

bool lines_open(Lines *lines, const char *folder, const char *name, const char *format) {
    char *path = format_text("%s/%s", folder, name);
    *lines = (Lines){.file = fopen(path, "re")};
    free(path);
    if (!lines->file)
        return false;
    if (format) {
        read_fields(lines->file, &lines->columns);
        if (!words_hold(&lines->columns, format))
            return false;
    }
    read_fields(lines->file, &lines->columns);
    return lines->columns.count > 0 && lines_next(lines);
}

bool lines_next(Lines *lines) {
    read_fields(lines->file, &lines->fields);
    if (lines->fields.count != lines->columns.count) {
        words_free(&lines->fields);
        return false;
    }
    lines->label = strtoll(lines->fields.items[0], nullptr, 10);
    return true;
}

bool lines_align(Lines pair[2]) {
    while (pair[0].fields.count > 0 && pair[1].fields.count > 0) {
        if (pair[0].label == pair[1].label)
            return true;
        lines_next(&pair[pair[1].label < pair[0].label]);
    }
    return false;
}

const char *lines_field(const Lines *lines, const char *column) {
    for (size_t at = 0; at < lines->fields.count; at++)
        if (strcmp(lines->columns.items[at], column) == 0)
            return lines->fields.items[at];
    return "";
}

void lines_close(Lines *lines) {
    if (lines->file)
        fclose(lines->file);
    words_free(&lines->columns);
    words_free(&lines->fields);
}
