#include "verify/system/files.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"

char *file_read(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    FILE *stream = fopen(path, "re");
    free(path);
    if (!stream)
        return nullptr;
    char *text = nullptr;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', stream) < 0) {
        free(text);
        text = ferror(stream) ? nullptr : NEW(char, 1);
    }
    fclose(stream);
    return text;
}

// Opens the file anew each time: its writer may replace it, and NFS shows changes only then.
void file_read_on(const char *path, long *offset, bool growing,
                  void (*take)(void *reader, char *line), void *reader) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return;
    char *line = nullptr;
    size_t capacity = 0;
    ssize_t length = fseek(stream, *offset, SEEK_SET) == 0 ? getline(&line, &capacity, stream) : 0;
    for (; length > 0 && (!growing || line[length - 1] == '\n');
         length = getline(&line, &capacity, stream)) {
        *offset += length;
        line[strcspn(line, "\r\n")] = '\0';
        take(reader, line);
    }
    free(line);
    fclose(stream);
}
