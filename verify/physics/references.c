#include "verify/physics/references.h"

#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

char *reference_find(const Trial *trial, const char *subfolder, const char *file) {
    const char *root = trial->request->reference;
    const char *const places[][2] = {{"/", subfolder}, {"", ""}, {"/../", subfolder}};
    for (size_t at = 0; root && at < COUNT_OF(places); at++) {
        char *folder = format_text("%s%s%s", root, places[at][0], places[at][1]);
        if (file_exists(folder, file))
            return folder;
        free(folder);
    }
    return nullptr;
}

static bool check_extent(const Columns *curve, const ReferenceFile *reference, const char *path,
                         Error *error) {
    if (curve->width < reference->width)
        return fail_at(error, path, 0, "it needs %zu columns, and has %zu", reference->width,
                       curve->width);
    double first = columns_at(curve, 0, 0);
    double last = columns_at(curve, curve->rows - 1, 0);
    return (first <= reference->first && last >= reference->last) ||
           fail_at(error, path, 0, "its first column must cover %g to %g, and runs from %g to %g",
                   reference->first, reference->last, first, last);
}

Columns reference_read(Trial *trial, const ReferenceFile *reference) {
    Columns curve = {};
    char *folder = reference_find(trial, reference->subfolder, reference->file);
    if (!folder)
        return curve;
    char *path = format_text("%s/%s", folder, reference->file);
    bool read = columns_read(folder, reference->file, &curve, trial->error);
    columns_sort(&curve);
    if (!read || !check_extent(&curve, reference, path, trial->error))
        columns_free(&curve);
    free(path);
    free(folder);
    return curve;
}

void reference_note(Trial *trial, const ReferenceFile *reference, bool from_file) {
    if (from_file)
        trial_note(trial, "Reference: %s, from %s.", reference->source, reference->file);
    else
        trial_note(trial, "Reference: values quoted from %s. %s %s/%s.", reference->source,
                   trial->request->reference
                       ? "The folder of --reference lacks the whole curve,"
                       : "For the whole curve, give --reference a folder with",
                   reference->subfolder, reference->file);
}
