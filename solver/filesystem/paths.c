#include "solver/filesystem/paths.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solver/base/memory.h"

bool file_exists(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

bool file_remove(const char *folder, const char *name, Error *error) {
    enum { OPEN_FOLDERS = 16 };
    char *path = format_text("%s/%s", folder, name);
    bool removed = nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
                   errno == ENOENT ||
                   fail_at(error, path, 0, "cannot be removed: %s", strerror(errno));
    free(path);
    return removed;
}

char *path_absolute(const char *path) {
    char *here = path[0] == '/' ? nullptr : get_current_dir_name();
    char *absolute = format_text("%s%s%s", here ? here : "", here ? "/" : "", path);
    free(here);
    return absolute;
}

bool folder_holds(const char *folder, const char *name, const char *path) {
    char *joined = format_text("%s/%s", folder, name);
    char *outer = realpath(joined, nullptr);
    char *inner = realpath(path, nullptr);
    size_t length = outer ? strlen(outer) : 0;
    bool held = outer && inner && strncmp(outer, inner, length) == 0 &&
                (inner[length] == '\0' || inner[length] == '/');
    free(inner);
    free(outer);
    free(joined);
    return held;
}

bool folder_make(const char *path, Error *error) {
    int cause = path[0] ? 0 : ENOENT;
    for (size_t end = 1; cause == 0 && end <= strlen(path); end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        char *part = format_text("%.*s", (int)end, path);
        cause = mkdir(part, 0777) == 0 || errno == EEXIST ? 0 : errno;
        free(part);
    }
    return cause == 0 || fail_at(error, path, 0, "cannot make this folder: %s", strerror(cause));
}

bool is_contained_path(const char *path) {
    char *delimited = format_text("/%s/", path);
    bool is_contained = path[0] && path[0] != '/' && !strstr(delimited, "/../");
    free(delimited);
    return is_contained;
}

bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_symbolic_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

SplitPath split_path(const char *path) {
    const char *prefix = path[0] == '/'      ? (strrchr(path, '/') == path ? "/" : "")
                         : strchr(path, '/') ? ""
                                             : "./";
    char *directory = format_text("%s%s", prefix, path);
    char *separator = strrchr(directory, '/');
    *separator = '\0';
    return (SplitPath){directory, separator + 1};
}

static int is_child_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

DirectoryListing list_directory(const char *directory) {
    struct dirent **entries = nullptr;
    int count = scandir(directory, &entries, is_child_entry, alphasort);
    DirectoryListing listing = {NEW(char *, count > 0 ? count : 1), 0};
    for (int index = 0; index < count; index++) {
        listing.names[listing.count++] = format_text("%s", entries[index]->d_name);
        free(entries[index]);
    }
    free(entries);
    return listing;
}

void free_directory_listing(DirectoryListing *listing) {
    for (size_t index = 0; index < listing->count; index++)
        free(listing->names[index]);
    free(listing->names);
}
