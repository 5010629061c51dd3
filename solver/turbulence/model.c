#include "solver/turbulence/model.h"

#include <string.h>

#include "solver/base/index.h"

extern const TurbulenceModel SPALART_ALLMARAS, K_EPSILON, K_OMEGA_SST;

static const TurbulenceModel LAMINAR = {.name = "none", .foam_name = "laminar"};

const TurbulenceModel *const TURBULENCE_MODELS[] = {&LAMINAR, &SPALART_ALLMARAS, &K_EPSILON,
                                                    &K_OMEGA_SST};
const size_t TURBULENCE_MODEL_COUNT = COUNT_OF(TURBULENCE_MODELS);

double turbulence_get_c_mu(const TurbulenceModel *model, const double *coefficients) {
    for (size_t index = 0; model->coefficients[index].name; index++)
        if (strcmp(model->coefficients[index].name, "Cmu") == 0)
            return coefficients[index];
    return C_MU;
}
