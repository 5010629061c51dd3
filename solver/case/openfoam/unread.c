// Refuses every entry and file that no reader has consumed and that is not known to be harmless.
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/memory.h"
#include "solver/case/openfoam/harmless.h"
#include "solver/case/openfoam/import.h"

#define UNKNOWN_EFFECT "is not supported, and is not known to leave the solution unchanged"

// Fields share included files of variables, of which each uses only some.
static bool is_variable(const FoamImport *import, const char *file, const char *parent_path,
                        const Entry *entry) {
    return foam_is_macro_source(import->files, entry) ||
           (!*parent_path && entry->is_included && import_matches_any("0/*", file));
}

// `parent_path` is empty, or ends with '/'.
static void refuse_unread_entries(FoamImport *import, const char *file, const char *parent_path,
                                  const Entry *dictionary) {
    for (size_t index = 0; index < foam_count_entries(dictionary); index++) {
        const Entry *entry = &dictionary->entries[index];
        char *path = format_text("%s%s", parent_path, entry->key);
        if (entry->usage == USAGE_READ) {
            char *prefix = format_text("%s/", path);
            refuse_unread_entries(import, file, prefix, entry);
            free(prefix);
        } else if (entry->usage == USAGE_READ_WHOLE) {
            // applied or refused
        } else if (*entry->key == '#' && !entry->is_pattern) {
            import_refuse(import, entry, "the directive %s%s%s is not supported", entry->key,
                          entry->count > 0 ? " " : "", foam_token(entry, 0));
        } else if (*entry->key == '$' && !entry->is_pattern) {
            import_refuse(import, entry, "the macro %s names no dictionary", entry->key);
        } else if (!foam_is_harmless(file, path) &&
                   !is_variable(import, file, parent_path, entry)) {
            import_refuse(import, entry, "the entry %s " UNKNOWN_EFFECT, path);
        }
        free(path);
    }
}

// `name` is that of `directory` in the harmless list.
static void refuse_unread_files(FoamImport *import, const char *directory, const char *name) {
    struct dirent **items = nullptr;
    int count = scandir(directory, &items, nullptr, alphasort);
    for (int index = 0; index < count; index++) {
        const char *base_name = items[index]->d_name;
        char *path = format_text("%s/%s", directory, base_name);
        char *file = format_text("%s/%s", name, base_name);
        if (import_matches_any("*.gz", base_name))
            *strrchr(file, '.') = '\0';
        // The mesh in use is checked apart, and supersedes any other.
        if (strcmp(base_name, "polyMesh") != 0 && !foam_is_harmless(file, nullptr) &&
            !foam_is_path_read(import->files, path) &&
            !(strcmp(name, "system") == 0 && import_is_function_file(path)))
            refusals_add(&import->refusals, path, 0, "the file %s " UNKNOWN_EFFECT, base_name);
        free(file);
        free(path);
        free(items[index]);
    }
    free((void *)items);
}

static void refuse_unread_directory(FoamImport *import, const char *directory, const char *name) {
    char *path = format_text("%s/%s", import->files->folder, directory);
    refuse_unread_files(import, path, name);
    free(path);
}

static void refuse_unread_mesh_files(FoamImport *import) {
    for (const char *const *name = FOAM_MESH_FILES; *name; name++)
        import_mark_file_read(import, import->mesh_directory, *name);
    refuse_unread_files(import, import->mesh_directory, POLY_MESH);
}

void import_refuse_unread(FoamImport *import) {
    for (int index = 0; index < import->dictionary_count; index++)
        refuse_unread_entries(import, import->dictionaries[index].name, "",
                              import->dictionaries[index].root);
    // A file that does not parse may include others.
    if (import->has_syntax_error)
        return;
    refuse_unread_directory(import, "system", "system");
    refuse_unread_directory(import, "constant", "constant");
    // Function objects write fields of any name, and the solver reads none of them.
    bool has_function_output =
        import->steady->start_time > 0 &&
        (import->steady->unevaluated_functions || import->has_force_coefficients);
    if (import->start_directory && !has_function_output)
        refuse_unread_directory(import, import->start_directory, "0");
    if (import->mesh_directory)
        refuse_unread_mesh_files(import);
}
