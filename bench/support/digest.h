// Short fingerprints, by which a study knows its points and executables again.
#pragma once

#include <jansson.h>

typedef struct {
    char text[17]; // hexadecimal
} Digest;

// Empty if the path is not a readable regular file.
Digest digest_of_file(const char *path);

// Releases `value`. The order of an object's members does not count.
Digest digest_of_json(json_t *value);

// Of a file's size and date, by which version 0.2.1 identified a mesh. Empty if it is not there.
Digest file_stamp(const char *path);
