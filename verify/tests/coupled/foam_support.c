#include "verify/tests/coupled/foam_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"

int enter_plain_scratch(void **state) {
    int failed = enter_scratch(state);
    char *directory = *state;
    char *spaced = format_text("%s", directory);
    *strrchr(directory, ' ') = '-';
    failed = failed || rename(spaced, directory);
    free(spaced);
    return failed;
}

bool prepare_openfoam(void) {
    setenv("WM_PROJECT_DIR", "/usr/share/openfoam", false);
    return access(TUTORIALS, F_OK) == 0;
}

void copy_tutorial_files(const char *name) {
    char *path = format_text("%s/%s", TUTORIALS, name);
    RUN(0, "cp", "-RL", path, "case");
    free(path);
}

void create_coarse_mesh(int divisor) {
    char *script = format_text("s{hex\\s*\\([^)]*\\)[^(]*\\(\\K[^)]*}"
                               "{join ' ', map { int(($_ - 1) / %d) + 1 } split ' ', $&}ge",
                               divisor);
    RUN(0, "perl", "-0pi", "-e", script, "case/system/blockMeshDict");
    free(script);
    RUN(0, "blockMesh", "-case", "case");
}
