// Run while configuring a specialised build. Prints what a case needs, as the CMake list
// DIMENSION;DEGREE;LOOPS. The dimension of a mesh file is not known yet, and is given as 0.
#include <stdio.h>

#include "solver/case/scheme.h"
#include "solver/kernels/loops.h"

int main(int argc, char **argv) {
    Error error = {};
    Case settings;
    if (argc < 2)
        return STATUS_BAD_INPUT;
    if (case_read(argv[1], argc - 2, (const char *const *)argv + 2, &settings, &error)) {
        const MeshSource *mesh = &settings.mesh;
        int dimension = mesh->geometry == GEOMETRY_BOX ? box_dimension(mesh->box.shape) : 3;
        printf("%d;%d;%u", mesh->file ? 0 : dimension, settings.scheme.order - 1,
               loops_needed(&settings.scheme, case_sizes(&settings, dimension),
                            settings.flow.equations == EQUATIONS_NAVIER_STOKES));
    }
    case_free(&settings);
    return error_report(&error);
}
