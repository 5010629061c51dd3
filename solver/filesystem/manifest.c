#include "solver/filesystem/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "solver/base/memory.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/paths.h"

#define MANIFEST_HEADER "# lockstep-manifest 1\n"
#define ENTRY_FORMAT "%s %" PRId64 " %016" PRIx64 " %s\n"

// A FIFO must not block the call, and a symbolic link must not redirect it.
static constexpr int OPEN_FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

static const char *const KIND_NAMES[ENTRY_KIND_COUNT] = {"file", "open", "directory", "scratch",
                                                         "removed"};

// Covers the first `size` bytes. Beyond 16 MiB it samples evenly spaced blocks, including the first
// and the last, since one rank cannot reread a whole checkpoint. Returns false if a read fails.
static bool compute_checksum(const char *path, int64_t size, uint64_t *checksum) {
    constexpr int64_t BLOCK_SIZE = 1 << 16;
    constexpr int64_t MAX_BLOCK_COUNT = 256;
    int descriptor = open(path, O_RDONLY | OPEN_FLAGS);
    bool is_sampled = size > BLOCK_SIZE * MAX_BLOCK_COUNT;
    int64_t block_count = is_sampled ? MAX_BLOCK_COUNT : (size + BLOCK_SIZE - 1) / BLOCK_SIZE;
    int64_t stride = is_sampled ? size / MAX_BLOCK_COUNT : BLOCK_SIZE;
    bool is_readable = descriptor >= 0;
    char block[BLOCK_SIZE];
    *checksum = 0;
    for (int64_t index = 0; is_readable && index < block_count; index++) {
        int64_t offset =
            is_sampled && index == block_count - 1 ? size - BLOCK_SIZE : index * stride;
        size_t length = (size_t)(size - offset < BLOCK_SIZE ? size - offset : BLOCK_SIZE);
        is_readable = pread(descriptor, block, length, offset) == (ssize_t)length;
        if (is_readable)
            *checksum = XXH3_64bits_withSeed(block, length, *checksum);
    }
    if (descriptor >= 0)
        close(descriptor);
    return is_readable;
}

static bool parse_entry(char *line, ManifestEntry *entry) {
    char *cursor = strchr(line, ' ');
    char *newline = strchr(line, '\n');
    if (!cursor || !newline)
        return false;
    *cursor = *newline = '\0';
    while (entry->kind < ENTRY_KIND_COUNT && strcmp(line, KIND_NAMES[entry->kind]) != 0)
        entry->kind++;
    entry->size = strtoll(cursor + 1, &cursor, 10);
    entry->checksum = strtoull(cursor, &cursor, 16);
    if (entry->kind == ENTRY_KIND_COUNT || entry->size < 0 || *cursor != ' ')
        return false;
    entry->name = format_text("%s", cursor + 1);
    return true;
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    const ManifestEntry *left = left_entry;
    const ManifestEntry *right = right_entry;
    int order = strcmp(left->name, right->name);
    return order ? order
                 : (left->line_index > right->line_index) - (left->line_index < right->line_index);
}

Manifest manifest_read(const char *directory) {
    Manifest manifest = {.directory = directory};
    char *path = format_text("%s/" MANIFEST_FILE, directory);
    int descriptor = open(path, O_RDONLY | OPEN_FLAGS);
    free(path);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "r") : nullptr;
    if (!stream)
        return manifest;
    char *line = nullptr;
    size_t line_capacity = 0;
    size_t entry_capacity = 0;
    while (getline(&line, &line_capacity, stream) > 0) {
        ManifestEntry entry = {.line_index = manifest.count};
        if (!parse_entry(line, &entry))
            continue;
        RESERVE(manifest.entries, entry_capacity, manifest.count + 1);
        manifest.entries[manifest.count++] = entry;
    }
    free(line);
    fclose(stream);
    if (manifest.count > 0)
        qsort(manifest.entries, manifest.count, sizeof *manifest.entries, compare_entries);
    return manifest;
}

void manifest_free(Manifest *manifest) {
    for (size_t index = 0; index < manifest->count; index++)
        free(manifest->entries[index].name);
    free(manifest->entries);
}

const ManifestEntry *manifest_find_entry(const Manifest *manifest, const char *name) {
    size_t end = 0; // of the entries whose names do not sort after `name`
    for (size_t limit = manifest->count; end < limit;) {
        size_t middle = end + (limit - end) / 2;
        if (strcmp(manifest->entries[middle].name, name) <= 0)
            end = middle + 1;
        else
            limit = middle;
    }
    const ManifestEntry *entry = end > 0 ? &manifest->entries[end - 1] : nullptr;
    return entry && entry->kind != ENTRY_REMOVED && strcmp(entry->name, name) == 0 ? entry
                                                                                   : nullptr;
}

// A file is recorded before its rename, so after a kill it may still be the version before `entry`.
static const ManifestEntry *find_previous_version(const Manifest *manifest,
                                                  const ManifestEntry *entry) {
    bool has_previous = entry > manifest->entries && entry->kind == ENTRY_FILE &&
                        entry[-1].kind == ENTRY_FILE && strcmp(entry[-1].name, entry->name) == 0;
    return has_previous ? entry - 1 : nullptr;
}

static bool matches_entry(const ManifestEntry *entry, const char *path, const struct stat *status) {
    if (entry->kind == ENTRY_DIRECTORY || entry->kind == ENTRY_SCRATCH)
        return S_ISDIR(status->st_mode);
    uint64_t checksum = 0;
    return S_ISREG(status->st_mode) &&
           (entry->kind == ENTRY_OPEN || status->st_size == entry->size) &&
           compute_checksum(path, entry->size, &checksum) && checksum == entry->checksum;
}

FileState manifest_get_state(const Manifest *manifest, const char *name) {
    char *path = format_text("%s/%s", manifest->directory, name);
    const ManifestEntry *entry = manifest_find_entry(manifest, name);
    const ManifestEntry *previous = entry ? find_previous_version(manifest, entry) : nullptr;
    struct stat status;
    FileState state = FILE_MODIFIED;
    if (lstat(path, &status) != 0)
        state = FILE_ABSENT;
    else if (!entry)
        state = FILE_FOREIGN;
    else if (matches_entry(entry, path, &status) ||
             (previous && matches_entry(previous, path, &status)))
        state = FILE_OWNED;
    free(path);
    return state;
}

// Leaves the cause of a failure in errno.
static bool append_entry(const char *directory, const ManifestEntry *entry) {
    char *path = format_text("%s/" MANIFEST_FILE, directory);
    int descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | OPEN_FLAGS, 0666);
    free(path);
    if (descriptor < 0)
        return false;
    // A full disk may have truncated the last line.
    off_t size = lseek(descriptor, 0, SEEK_END);
    char last_byte = '\n';
    bool is_truncated =
        size > 0 && pread(descriptor, &last_byte, 1, size - 1) == 1 && last_byte != '\n';
    const char *prefix = size == 0 ? MANIFEST_HEADER : is_truncated ? "\n" : "";
    bool is_written = dprintf(descriptor, "%s" ENTRY_FORMAT, prefix, KIND_NAMES[entry->kind],
                              entry->size, entry->checksum, entry->name) > 0;
    return close(descriptor) == 0 && is_written;
}

bool manifest_add_entry(const char *path, EntryKind kind, const char *content_path, Error *error) {
    SplitPath parts = split_path(path);
    ManifestEntry entry = {.name = (char *)parts.name, .kind = kind};
    struct stat status = {};
    errno = EINVAL; // for a name with a newline
    bool is_recorded =
        !strchr(parts.name, '\n') &&
        (!content_path || (lstat(content_path, &status) == 0 &&
                           compute_checksum(content_path, status.st_size, &entry.checksum)));
    entry.size = status.st_size;
    is_recorded =
        (is_recorded && append_entry(parts.directory, &entry)) || fail_to_write_file(path, error);
    free(parts.directory);
    return is_recorded;
}

static void print_entry(FILE *stream, const ManifestEntry *entry) {
    fprintf(stream, ENTRY_FORMAT, KIND_NAMES[entry->kind], entry->size, entry->checksum,
            entry->name);
}

static bool is_latest_entry(const Manifest *manifest, size_t index) {
    return manifest_find_entry(manifest, manifest->entries[index].name) ==
           &manifest->entries[index];
}

void manifest_compact(const Manifest *manifest) {
    enum { MIN_OBSOLETE_COUNT = 256, MAX_LINES_PER_NAME = 4 };
    size_t name_count = 0;
    for (size_t index = 0; index < manifest->count; index++)
        name_count += is_latest_entry(manifest, index);
    if (manifest->count < MAX_LINES_PER_NAME * name_count + MIN_OBSOLETE_COUNT)
        return;
    char *path = format_text("%s/" MANIFEST_FILE, manifest->directory);
    NewFile file;
    if (new_file_start_unrecorded(path, &file, &(Error){})) {
        fputs(MANIFEST_HEADER, file.stream);
        for (size_t index = 0; index < manifest->count; index++) {
            if (!is_latest_entry(manifest, index))
                continue;
            const ManifestEntry *previous =
                find_previous_version(manifest, &manifest->entries[index]);
            if (previous)
                print_entry(file.stream, previous);
            print_entry(file.stream, &manifest->entries[index]);
        }
        new_file_finish(&file, &(Error){});
    }
    free(path);
}
