// The instances that are compiled. scripts/cmake/Specialise.cmake lists them in instances.h.
#include "instances.h"
#include "solver/kernels/kernels.h"
#include "solver/kernels/loops.h"

#define DECLARE(dimension, degree) extern const Kernels NAMED_FOR(kernels, dimension, degree);
#define ENTER(dimension, degree) [dimension][degree] = &NAMED_FOR(kernels, dimension, degree),

EACH_INSTANCE(DECLARE)
static const Kernels *const INSTANCES[SPACE + 1][MAX_DEGREE + 1] = {EACH_INSTANCE(ENTER)};

const Kernels *kernels_for(int dimension, int degree) {
    return INSTANCES[dimension][degree];
}

bool build_serves(const Scheme *scheme, Sizes sizes, bool viscous, Error *error) {
    unsigned needed = loops_needed(scheme, sizes, viscous);
    bool compiled = INSTANCES[sizes.dimension][scheme->order - 1];
    return (compiled && COMPILES(needed) == needed) ||
           fail(error, STATUS_NOT_RUN,
                "this build has no kernels for %sorder %d in %dD: it was configured with %s",
                compiled ? "these equations and this scheme at " : "", scheme->order,
                sizes.dimension, INSTANCE_OPTIONS);
}
