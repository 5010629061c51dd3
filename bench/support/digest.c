#include "bench/support/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static Digest digest_from(uint64_t hash) {
    Digest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64, hash);
    return digest;
}

Digest digest_of_file(const char *path) {
    struct stat status;
    FILE *stream =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : nullptr;
    if (!stream)
        return (Digest){""};
    uint64_t hash = 0;
    char block[1 << 16];
    while (!feof(stream) && !ferror(stream))
        hash = XXH3_64bits_withSeed(block, fread(block, 1, sizeof block, stream), hash);
    fclose(stream);
    return digest_from(hash);
}

Digest digest_of_json(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    Digest digest = digest_from(XXH3_64bits(text, text ? strlen(text) : 0));
    free(text);
    json_decref(value);
    return digest;
}

Digest file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (Digest){""};
    return digest_of_json(
        json_pack("[I, I]", (json_int_t)status.st_size, (json_int_t)status.st_mtime));
}
