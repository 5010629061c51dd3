#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/memory.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

enum { BLOCK_SIZE = 1 << 16 };

typedef bool EntryVisitor(const FTSENT *source, const char *destination, Error *error);

static bool has_identical_content(const FTSENT *source, const char *destination) {
    struct stat status;
    if (source->fts_info != FTS_F || lstat(destination, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size != source->fts_statp->st_size)
        return false;
    FILE *streams[] = {fopen(source->fts_path, "re"), fopen(destination, "re")};
    bool is_identical = streams[0] && streams[1];
    char blocks[2][BLOCK_SIZE];
    for (size_t length = BLOCK_SIZE; is_identical && length == BLOCK_SIZE;) {
        length = fread(blocks[0], 1, BLOCK_SIZE, streams[0]);
        is_identical = fread(blocks[1], 1, BLOCK_SIZE, streams[1]) == length &&
                       memcmp(blocks[0], blocks[1], length) == 0;
    }
    for (int index = 0; index < 2; index++)
        if (streams[index])
            fclose(streams[index]);
    return is_identical;
}

static bool fail_to_read(const FTSENT *source, int error_number, Error *error) {
    return fail_at(error, source->fts_path, 0, "cannot be copied: %s",
                   error_number ? strerror(error_number) : "not a regular file or a directory");
}

static bool copy_file(const FTSENT *source, SplitPath destination, Error *error) {
    FILE *input = fopen(source->fts_path, "re");
    if (!input)
        return fail_to_read(source, errno, error);
    NewFile file;
    bool is_copied = new_file_start(destination.directory, destination.name, &file, error);
    if (is_copied) {
        char block[BLOCK_SIZE];
        while (!feof(input) && !ferror(input) && !ferror(file.stream))
            fwrite(block, 1, fread(block, 1, sizeof block, input), file.stream);
        is_copied = !ferror(input) || fail_to_read(source, errno, error);
        fchmod(fileno(file.stream), (source->fts_statp->st_mode & ACCESSPERMS) | S_IWUSR);
        if (is_copied)
            is_copied = new_file_finish(&file, error);
        else
            new_file_discard(&file);
    }
    fclose(input);
    return is_copied;
}

static bool copy_entry(const FTSENT *source, const char *destination, Error *error) {
    SplitPath parts = split_path(destination);
    bool is_copied =
        source->fts_info == FTS_D
            ? create_owned_directory(parts.directory, parts.name, error)
            : has_identical_content(source, destination) || copy_file(source, parts, error);
    free(parts.directory);
    return is_copied;
}

static bool check_entry(const FTSENT *source, const char *destination, Error *error) {
    struct stat status;
    if (lstat(destination, &status) != 0 || (source->fts_info == FTS_D && S_ISDIR(status.st_mode)))
        return true;
    SplitPath parts = split_path(destination);
    Manifest manifest = manifest_read(parts.directory);
    bool is_recorded = manifest_find_entry(&manifest, parts.name) != nullptr;
    manifest_free(&manifest);
    free(parts.directory);
    return is_recorded || has_identical_content(source, destination) ||
           reject_foreign_file(destination, error);
}

// Visits each directory before its content, and skips manifests.
static bool visit_tree(const char *source, const char *destination, EntryVisitor *visit,
                       Error *error) {
    FTS *tree = fts_open((char *[]){(char *)source, nullptr}, FTS_LOGICAL | FTS_NOCHDIR, nullptr);
    if (!tree)
        out_of_memory(strlen(source));
    bool has_succeeded = true;
    for (const FTSENT *entry; has_succeeded && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DP || strcmp(entry->fts_name, MANIFEST_FILE) == 0)
            continue;
        char *path = format_text("%s%s", destination, entry->fts_path + strlen(source));
        has_succeeded = entry->fts_info == FTS_D || entry->fts_info == FTS_F
                            ? visit(entry, path, error)
                            : fail_to_read(entry, entry->fts_errno, error);
        free(path);
    }
    fts_close(tree);
    return has_succeeded;
}

bool copy_to_owned_files(const char *source, const char *destination, Error *error) {
    return visit_tree(source, destination, copy_entry, error);
}

bool check_copy_destination(const char *source, const char *destination, Error *error) {
    return visit_tree(source, destination, check_entry, error);
}
