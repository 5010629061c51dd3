#include "solver/foam/patches.h"

#include <math.h>
#include <string.h>

#include "solver/base/index.h"

const char *const FOAM_MESH_FILES[] = {"points",    "faces",    "owner",
                                       "neighbour", "boundary", nullptr};
const char *const FOAM_CONSTRAINT_TYPES[] = {"empty", "symmetry", "symmetryPlane", "cyclic",
                                             nullptr};

bool foam_patch_constrains(const FoamPatch *patch) {
    const char *const *type = FOAM_CONSTRAINT_TYPES;
    while (*type && strcmp(patch->type, *type) != 0)
        type++;
    return *type != nullptr;
}

static bool read_count(const Entry *patch, const char *key, int64_t *count, Error *error) {
    const Entry *entry = foam_require(patch, key, error);
    double number = 0;
    if (!entry || !foam_number(entry, DIMENSIONLESS, &number, error))
        return false;
    if (number < 0 || number > 1e15 || number != floor(number))
        return foam_fail(entry, error, "%s must be a whole number", key);
    *count = (int64_t)number;
    return true;
}

static bool read_patch(const Entry *entry, FoamPatch *patch, Error *error) {
    const Entry *type = foam_require(entry, "type", error);
    *patch = (FoamPatch){.entry = entry, .type = foam_token(type, 0)};
    foam_mark(entry, USAGE_READ);
    foam_find(entry, "inGroups");
    return type && foam_check_word(type, error) &&
           read_count(entry, "startFace", &patch->first_face, error) &&
           read_count(entry, "nFaces", &patch->face_count, error);
}

bool foam_check_patch_type(const FoamPatch *patch, Error *error) {
    const Entry *entry = patch->entry;
    if (strcmp(patch->type, "patch") != 0 && strcmp(patch->type, "wall") != 0 &&
        !foam_patch_constrains(patch))
        return foam_fail(foam_peek(entry, "type"), error,
                         "patch %s: the type %s is not supported; those are patch, wall, empty, "
                         "symmetry, symmetryPlane and cyclic",
                         entry->key, patch->type);
    static const char *const KEYS[] = {"transform", "transformType"}; // openfoam.com, openfoam.org
    static const char *const TRANSLATIONS[] = {"translational", "unknown", "unspecified",
                                               "noOrdering", "none"};
    for (size_t key = 0; strcmp(patch->type, "cyclic") == 0 && key < COUNT_OF(KEYS); key++) {
        const Entry *transform = foam_find(entry, KEYS[key]);
        bool is_supported = !transform;
        for (size_t index = 0; index < COUNT_OF(TRANSLATIONS); index++)
            is_supported |= strcmp(foam_token(transform, 0), TRANSLATIONS[index]) == 0;
        if (!is_supported)
            return foam_fail(transform, error, "patch %s: a %s cyclic is not supported", entry->key,
                             foam_token(transform, 0));
    }
    return true;
}

bool foam_read_patches(FoamFiles *files, const char *path, FoamPatches *patches, Error *error) {
    Lexer lexer;
    const Entry *list = nullptr;
    if (lexer_open(&lexer, path, error) && foam_read_header(files, &lexer)) {
        if (lexer_peek(&lexer) != '(')
            lexer_count(&lexer);
        list = lexer_expect(&lexer, '(') ? foam_read_until(files, &lexer, ')') : nullptr;
    }
    lexer_close(&lexer);
    patches->dictionary = list;
    patches->count = list ? (int)list->count : 0;
    patches->items = foam_allocate(files, (size_t)patches->count, sizeof(FoamPatch));
    for (int at = 0; at < patches->count; at++) {
        FoamPatch *patch = &patches->items[at];
        if (!read_patch(&list->entries[at], patch, error))
            return false;
        if (at > 0 && patch->first_face != patch[-1].first_face + patch[-1].face_count)
            return foam_fail(patch->entry, error, "patch %s does not start where %s ends",
                             patch->entry->key, patch[-1].entry->key);
    }
    return list != nullptr;
}

bool foam_patch_is_in_group(const FoamPatch *patch, const char *group) {
    const Entry *groups = foam_find(patch->entry, "inGroups");
    for (size_t at = 0; groups && at < groups->count; at++)
        if (strcmp(foam_token(groups, at), group) == 0)
            return true;
    return strcmp(patch->type, group) == 0 && strcmp(group, "patch") != 0;
}

const Entry *foam_entry_for_patch(const Entry *boundary_field, const FoamPatch *patch) {
    const Entry *found = foam_find_exactly(boundary_field, patch->entry->key);
    for (size_t at = boundary_field->is_dictionary ? boundary_field->count : 0; !found && at-- > 0;)
        if (foam_patch_is_in_group(patch, boundary_field->entries[at].key))
            found = &boundary_field->entries[at];
    return found ? found : foam_peek(boundary_field, patch->entry->key);
}
