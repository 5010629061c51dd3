// Linked into a test-only solver, whose one kernel instance is compiled with FMA contraction on.
#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/driver/provenance.h"
#include "solver/kernels/kernels.h"

extern const Kernels contracted_kernels;

const Kernels *__wrap_kernels_for(int dimension, int degree);
json_t *__real_provenance_json(void);
json_t *__wrap_provenance_json(void);

const Kernels *__wrap_kernels_for(int dimension, int degree) {
    if (dimension == DIMENSION && degree == DEGREE)
        return &contracted_kernels;
    Error error = {};
    error_set(&error, STATUS_NOT_RUN, "the contracted build has only order %d in %dD", DEGREE + 1,
              DIMENSION);
    _Exit(error_report(&error));
}

json_t *__wrap_provenance_json(void) {
    json_t *provenance = __real_provenance_json();
    char *flags = format_text("%s -ffp-contract=fast",
                              json_string_value(json_object_get(provenance, "flags")));
    json_object_set_new(provenance, "flags", json_string(flags));
    free(flags);
    return provenance;
}
