// The grid of a UCNS3D folder, which goes by fixed names.
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d_parts.h"
#include "solver/mesh/formats/ucns3d_grids.h"

const char *ucns3d_grid(const Ucns3dInput *input, bool passed_over) {
    for (size_t at = 0; at < COUNT_OF(UCNS3D_GRIDS); at++) {
        if (!ucns3d_folder_has(input, UCNS3D_GRIDS[at]))
            continue;
        if (!passed_over)
            return UCNS3D_GRIDS[at];
        passed_over = false;
    }
    return nullptr;
}

static int looks_like_a_mesh(const struct dirent *entry) {
    static const char *const PATTERNS[] = {"*.msh*", "*.cas*", "*.ugrid*", "*.su2*", "*.cgns"};
    for (size_t at = 0; at < COUNT_OF(PATTERNS); at++)
        if (fnmatch(PATTERNS[at], entry->d_name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool ucns3d_fail_without_grid(const Ucns3dInput *input, Error *error) {
    struct dirent **entries = nullptr;
    int count =
        scandir(input->folder[0] ? input->folder : ".", &entries, looks_like_a_mesh, alphasort);
    char *candidates = format_text("%s", count > 0 ? ", where NAME is one of" : "");
    for (int at = 0; at < count; at++) {
        char *longer = format_text("%s%s %s", candidates, at ? "," : "", entries[at]->d_name);
        free(candidates);
        candidates = longer;
        free(entries[at]);
    }
    error_set_at(error, input->path, 0,
                 "there is no GRID.cel, grid.msh or grid.ugrid beside it; name a mesh with "
                 "--set mesh.file=%sNAME%s",
                 input->folder, candidates);
    free(candidates);
    free((void *)entries);
    return false;
}
