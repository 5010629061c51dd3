#include "bench/support/input_files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/records.h"
#include "verify/system/files.h"

// Takes ownership of `path`. A FIFO is skipped, since reading it would block.
static void add_regular_file(Words *paths, char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        words_add_once(paths, path);
    free(path);
}

// Adds the files that match `pattern`, which has one fnmatch pattern per path component.
static void add_matching_files(Words *paths, const char *directory, const char *pattern) {
    size_t length = strcspn(pattern, "/");
    char *component = format_text("%.*s", (int)length, pattern);
    DirectoryListing listing = list_directory(directory);
    for (size_t index = 0; index < listing.count; index++) {
        if (fnmatch(component, listing.names[index], FNM_PERIOD) != 0)
            continue;
        char *path = format_text("%s/%s", directory, listing.names[index]);
        if (pattern[length]) {
            add_matching_files(paths, path, pattern + length + 1);
            free(path);
        } else {
            add_regular_file(paths, path);
        }
    }
    free_directory_listing(&listing);
    free(component);
}

// UGRID and UCNS3D meshes come in several files: see docs/meshes.md.
static void add_companion_files(Words *paths, const char *mesh_path) {
    static const char *const EXTENSIONS[] = {".mapbc",    ".vrt",    ".bnd",
                                             ".mapbc.gz", ".vrt.gz", ".bnd.gz"};
    const char *separator = strrchr(mesh_path, '/');
    for (const char *dot = strchr(separator ? separator : mesh_path, '.'); dot;
         dot = strchr(dot + 1, '.'))
        for (size_t index = 0; index < COUNT_OF(EXTENSIONS); index++)
            add_regular_file(
                paths, format_text("%.*s%s", (int)(dot - mesh_path), mesh_path, EXTENSIONS[index]));
}

Words list_mesh_files(const char *mesh_path) {
    Words paths = {};
    if (!is_directory(mesh_path)) {
        add_regular_file(&paths, format_text("%s", mesh_path));
        add_companion_files(&paths, mesh_path);
    } else if (file_exists(mesh_path, "constant")) {
        add_matching_files(&paths, mesh_path, "*/polyMesh/*");
    } else {
        add_matching_files(&paths, mesh_path, "*");
    }
    return paths;
}

Words list_input_files(const Case *settings) {
    Words paths = settings->mesh.file ? list_mesh_files(settings->mesh.file) : (Words){};
    if (settings->foam) {
        add_matching_files(&paths, settings->path, "*/polyMesh/*");
    } else if (case_is_folder(settings->path)) {
        SplitPath parts = split_path(settings->path);
        add_matching_files(&paths, is_directory(settings->path) ? settings->path : parts.directory,
                           "*.DAT");
        free(parts.directory);
    }
    return paths;
}

Words list_files_recursively(const char *directory) {
    enum { MAX_DEPTH = 8 }; // bounds a loop of symbolic links
    Words paths = {};
    char pattern[2 * MAX_DEPTH + 2] = "*";
    for (size_t depth = 0; depth < MAX_DEPTH; depth++) {
        add_matching_files(&paths, directory, pattern);
        memcpy(pattern + 2 * depth + 1, "/*", sizeof "/*");
    }
    return paths;
}

Digest get_cached_digest(const char *path, json_t *cache) {
    if (!json_object_get(cache, path))
        json_object_set_new_nocheck(cache, path, json_string(digest_of_file(path).text));
    Digest digest;
    snprintf(digest.text, sizeof digest.text, "%s", record_text(cache, path));
    return digest;
}

Digest compute_content_digest(const Words *paths, json_t *cache) {
    json_t *digests = json_array();
    for (size_t index = 0; index < paths->count; index++)
        json_array_append_new(digests,
                              json_string(get_cached_digest(paths->items[index], cache).text));
    return digest_of_json(digests);
}
