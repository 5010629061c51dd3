#include "bench/support/installation.h"

#include <ctype.h>
#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "verify/system/words.h"

char *installation_root(void) {
    char *executable = realpath("/proc/self/exe", nullptr);
    char *root = format_text("%s", executable ? dirname(dirname(executable)) : ".");
    free(executable);
    return root;
}

char *installation_templates(void) {
    char *root = installation_root();
    char *path = format_text("%s/" SHARED_FOLDER "/templates", root);
    free(root);
    return path;
}

char *installation_tool(const char *name) {
    char *root = installation_root();
    char *path = format_text("%s/" SOLVER_FOLDER "/%s", root, name);
    free(root);
    return path;
}

char *profile_name(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return format_text("%.*s", (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)),
                       name);
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static char *list_profiles(const char *folder) {
    struct dirent **entries = nullptr;
    int count = scandir(folder, &entries, nullptr, alphasort);
    Words names = {};
    for (int at = 0; at < count; at++) {
        const char *extension = strrchr(entries[at]->d_name, '.');
        if (extension && strcmp(extension, ".ini") == 0)
            words_take(&names, profile_name(entries[at]->d_name));
        free(entries[at]);
    }
    free(entries);
    char *list = names.count ? words_join(&names, ", ") : format_text("none in %s", folder);
    words_free(&names);
    return list;
}

char *profile_find(const char *kind, const IniEntry *entry, Error *error) {
    char *path = ini_entry_path(entry);
    if (is_file(path))
        return path;
    // In full, so that "." and "wing/" have a name too.
    char *peer_folder =
        strcmp(kind, "cases") == 0 && case_is_folder(path) ? realpath(path, nullptr) : nullptr;
    if (peer_folder) {
        free(path);
        return peer_folder;
    }
    char *root = installation_root();
    char *folder = format_text("%s/" SHARED_FOLDER "/%s", root, kind);
    char *shipped = format_text("%s/%s.ini", folder, entry->value);
    for (char *letter = shipped + strlen(folder); *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (!is_file(shipped)) {
        char *list = list_profiles(folder);
        error_set(error, STATUS_BAD_INPUT,
                  "%s%s'%s' is neither a file nor one of the shipped %s (%s)", entry->origin,
                  entry->origin[0] ? ": " : "", path, kind, list);
        free(list);
        free(shipped);
        shipped = nullptr;
    }
    free(folder);
    free(root);
    free(path);
    return shipped;
}

char *profile_find_argument(const char *kind, const char *argument, Error *error) {
    return profile_find(kind, &(IniEntry){.value = (char *)argument, .origin = "", .folder = ""},
                        error);
}
