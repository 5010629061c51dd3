#include "solver/filesystem/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/filesystem/manifest.h"
#include "solver/filesystem/owned_files.h"
#include "solver/filesystem/paths.h"

bool fail_to_write_file(const char *path, Error *error) {
    return fail(error, STATUS_RUN_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

// Leaves the cause of a failure in errno. EINVAL means that the file system has no such flush.
static bool flush_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_flushed = fsync(descriptor) == 0 || errno == EINVAL;
    return close(descriptor) == 0 && is_flushed;
}

bool rename_durably(const char *source, const char *destination, Error *error) {
    if (!flush_path(source) || rename(source, destination) != 0)
        return fail_to_write_file(destination, error);
    SplitPath parts = split_path(destination);
    flush_path(parts.directory); // if this fails, a power failure may restore the old version
    free(parts.directory);
    return true;
}

bool flush_directory_tree(const char *path, Error *error) {
    DirectoryListing listing = list_directory(path);
    bool is_flushed = flush_path(path) || fail_to_write_file(path, error);
    for (size_t index = 0; is_flushed && index < listing.count; index++) {
        char *child_path = format_text("%s/%s", path, listing.names[index]);
        is_flushed = !is_directory(child_path) || flush_directory_tree(child_path, error);
        free(child_path);
    }
    free_directory_listing(&listing);
    return is_flushed;
}

static void release_paths(NewFile *file) {
    free(file->path);
    free(file->partial_path);
    *file = (NewFile){};
}

bool new_file_start(const char *folder, const char *name, NewFile *file, Error *error) {
    *file = (NewFile){.path = format_text("%s/%s", folder, name),
                      .partial_path = format_text("%s/%s" PARTIAL_SUFFIX, folder, name),
                      .is_recorded = true};
    if (prepare_output_path(file->path, error))
        file->stream = open_owned_stream(file->partial_path, "", error);
    if (!file->stream)
        release_paths(file);
    return file->stream != nullptr;
}

bool new_file_start_unrecorded(const char *path, NewFile *file, Error *error) {
    *file = (NewFile){.path = format_text("%s", path)};
    int attempt = 0;
    do {
        free(file->partial_path);
        file->partial_path = format_text("%s" PARTIAL_SUFFIX "%.0d", path, attempt++);
        file->stream = fopen(file->partial_path, "wxe");
    } while (!file->stream && errno == EEXIST);
    if (file->stream)
        return true;
    fail_to_write_file(path, error);
    release_paths(file);
    return false;
}

static void release_file(NewFile *file) {
    if (file->is_recorded)
        manifest_add_entry(file->partial_path, ENTRY_REMOVED, nullptr, &(Error){});
    release_paths(file);
}

bool new_file_finish(NewFile *file, Error *error) {
    bool is_written = !ferror(file->stream);
    is_written = (fclose(file->stream) == 0 && is_written) || fail_to_write_file(file->path, error);
    is_written = is_written &&
                 (!file->is_recorded ||
                  manifest_add_entry(file->path, ENTRY_FILE, file->partial_path, error)) &&
                 rename_durably(file->partial_path, file->path, error);
    if (!is_written)
        unlink(file->partial_path);
    release_file(file);
    return is_written;
}

void new_file_discard(NewFile *file) {
    fclose(file->stream);
    unlink(file->partial_path);
    release_file(file);
}
