#include "solver/filesystem/owned_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/filesystem/new_file.h"
#include "solver/filesystem/paths.h"

// The mode of the directory entry itself; 0 if there is none.
static mode_t get_entry_mode(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode : 0;
}

bool reject_foreign_file(const char *path, Error *error) {
    return fail_at(
        error, path, 0, "%s, so it is never replaced; move it, or choose another output directory",
        is_symbolic_link(path) ? "is a symbolic link" : "is not recorded as written by Lockstep");
}

static bool preserve_modified_file(const char *path, Error *error) {
    char *backup_path = format_text("%s" MODIFIED_SUFFIX, path);
    for (int number = 2; get_entry_mode(backup_path); number++) {
        free(backup_path);
        backup_path = format_text("%s" MODIFIED_SUFFIX "-%d", path, number);
    }
    bool is_renamed = rename(path, backup_path) == 0 || fail_to_write_file(backup_path, error);
    if (is_renamed)
        printf("Note: %s was modified outside Lockstep, and is kept as %s\n", path, backup_path);
    free(backup_path);
    return is_renamed && manifest_add_entry(path, ENTRY_REMOVED, nullptr, error);
}

FileState get_path_state(const char *path) {
    if (!get_entry_mode(path))
        return FILE_ABSENT;
    SplitPath parts = split_path(path);
    Manifest manifest = manifest_read(parts.directory);
    FileState state = manifest_get_state(&manifest, parts.name);
    manifest_compact(&manifest);
    manifest_free(&manifest);
    free(parts.directory);
    return state;
}

bool prepare_output_path(const char *path, Error *error) {
    FileState state = get_path_state(path);
    return state == FILE_FOREIGN ? reject_foreign_file(path, error)
                                 : state != FILE_MODIFIED || preserve_modified_file(path, error);
}

FILE *open_owned_stream(const char *path, const char *header, Error *error) {
    // The entry precedes the file, so that a kill cannot leave an unrecorded file.
    if (!prepare_output_path(path, error) || !manifest_add_entry(path, ENTRY_OPEN, nullptr, error))
        return nullptr;
    unlink(path); // truncation would also change the file's other hard links
    FILE *stream = fopen(path, "wxe");
    if (!stream) {
        fail_to_write_file(path, error);
        return nullptr;
    }
    if (header[0] && fputs(header, stream) >= 0 && fflush(stream) == 0)
        manifest_add_entry(path, ENTRY_OPEN, path, &(Error){});
    return stream;
}

bool create_owned_file(const char *path, const char *header, Error *error) {
    FILE *stream = open_owned_stream(path, header, error);
    return stream && (fclose(stream) == 0 || fail_to_write_file(path, error));
}

void seal_owned_file(const char *path) {
    if (get_path_state(path) == FILE_OWNED)
        manifest_add_entry(path, ENTRY_FILE, path, &(Error){});
}

static bool create_recorded_directory(const char *path, EntryKind kind, Error *error) {
    mode_t mode = get_entry_mode(path);
    if (mode && !S_ISDIR(mode))
        return reject_foreign_file(path, error);
    if (mode) {
        SplitPath parts = split_path(path);
        Manifest manifest = manifest_read(parts.directory);
        const ManifestEntry *entry = manifest_find_entry(&manifest, parts.name);
        bool is_recorded = entry && entry->kind == kind;
        manifest_free(&manifest);
        free(parts.directory);
        if (is_recorded)
            return true;
    }
    return manifest_add_entry(path, kind, nullptr, error) &&
           (mode || mkdir(path, 0777) == 0 || fail_to_write_file(path, error));
}

bool create_owned_directory(const char *parent, const char *relative_path, Error *error) {
    char *path = format_text("%s/%s", parent, relative_path);
    bool is_created = true;
    for (char *end = path + strlen(parent); is_created && *end && end[1];) {
        end = strchrnul(end + 1, '/');
        char separator = *end;
        *end = '\0';
        is_created = create_recorded_directory(path, ENTRY_DIRECTORY, error);
        *end = separator;
    }
    free(path);
    return is_created;
}

bool create_scratch_directory(const char *path, Error *error) {
    return remove_owned_files(path, "", error) &&
           (!get_entry_mode(path) || preserve_modified_file(path, error)) &&
           create_recorded_directory(path, ENTRY_SCRATCH, error);
}

void seal_scratch_directory(const char *path) {
    DirectoryListing listing = list_directory(path);
    for (size_t index = 0; index < listing.count; index++) {
        char *child_path = format_text("%s/%s", path, listing.names[index]);
        mode_t mode = get_entry_mode(child_path);
        if (S_ISDIR(mode))
            seal_scratch_directory(child_path);
        else if (S_ISREG(mode) && strcmp(listing.names[index], MANIFEST_FILE) != 0)
            manifest_add_entry(child_path, ENTRY_FILE, child_path, &(Error){});
        free(child_path);
    }
    free_directory_listing(&listing);
    manifest_add_entry(path, ENTRY_DIRECTORY, nullptr, &(Error){});
}

bool is_spared_path(const char *path, const char *const *spared_paths) {
    bool is_spared = false;
    for (; !is_spared && spared_paths && *spared_paths; spared_paths++) {
        SplitPath parts = split_path(*spared_paths);
        is_spared = folder_holds(parts.directory, parts.name, path);
        free(parts.directory);
    }
    return is_spared;
}

static bool remove_directory_entries(const char *path, const char *const *spared_paths,
                                     Error *error) {
    Manifest manifest = manifest_read(path);
    DirectoryListing listing = list_directory(path);
    bool has_succeeded = true;
    for (size_t index = 0; has_succeeded && index < listing.count; index++)
        has_succeeded = remove_manifest_entry(&manifest, listing.names[index], spared_paths, error);
    free_directory_listing(&listing);
    manifest_free(&manifest);
    return has_succeeded;
}

bool clear_owned_directory(const char *path, Error *error) {
    return remove_directory_entries(path, nullptr, error);
}

// The directory itself is removed only if it becomes empty.
static bool remove_owned_directory(const char *path, const char *const *spared_paths,
                                   Error *error) {
    if (!remove_directory_entries(path, spared_paths, error))
        return false;
    DirectoryListing listing = list_directory(path);
    if (listing.count == 1 && strcmp(listing.names[0], MANIFEST_FILE) == 0) {
        char *manifest_path = format_text("%s/" MANIFEST_FILE, path);
        unlink(manifest_path);
        free(manifest_path);
    }
    free_directory_listing(&listing);
    if (rmdir(path) == 0)
        manifest_add_entry(path, ENTRY_REMOVED, nullptr, &(Error){});
    return true;
}

bool remove_manifest_entry(const Manifest *manifest, const char *name,
                           const char *const *spared_paths, Error *error) {
    FileState state = manifest_get_state(manifest, name);
    if (state == FILE_ABSENT || state == FILE_FOREIGN)
        return true;
    char *path = format_text("%s/%s", manifest->directory, name);
    bool has_succeeded = true;
    if (state == FILE_OWNED && manifest_find_entry(manifest, name)->kind == ENTRY_DIRECTORY) {
        has_succeeded = remove_owned_directory(path, spared_paths, error);
    } else if (!is_spared_path(path, spared_paths)) {
        has_succeeded = state == FILE_MODIFIED ? preserve_modified_file(path, error)
                                               : file_remove(manifest->directory, name, error);
        if (has_succeeded &&
            state == FILE_OWNED) // on a full disk, the removal must go on without its entry
            manifest_add_entry(path, ENTRY_REMOVED, nullptr, &(Error){});
    }
    free(path);
    return has_succeeded;
}

bool remove_owned_files(const char *parent, const char *name, Error *error) {
    const char *separator = strchr(name, '/');
    if (separator) {
        char *subdirectory = format_text("%s/%.*s", parent, (int)(separator - name), name);
        bool is_removed = is_symbolic_link(subdirectory) ||
                          remove_owned_files(subdirectory, separator + 1, error);
        free(subdirectory);
        return is_removed;
    }
    char *path = format_text("%s%s%s", parent, name[0] ? "/" : "", name);
    SplitPath parts = split_path(path);
    Manifest manifest = get_entry_mode(path) ? manifest_read(parts.directory)
                                             : (Manifest){.directory = parts.directory};
    bool has_succeeded = remove_manifest_entry(&manifest, parts.name, nullptr, error);
    manifest_free(&manifest);
    free(parts.directory);
    free(path);
    return has_succeeded;
}

bool move_owned_file(const char *source, const char *destination, Error *error) {
    if (get_path_state(source) != FILE_OWNED)
        return remove_owned_files(source, "", error);
    return prepare_output_path(destination, error) &&
           manifest_add_entry(destination, ENTRY_FILE, source, error) &&
           rename_durably(source, destination, error) &&
           manifest_add_entry(source, ENTRY_REMOVED, nullptr, error);
}
