#include "solver/case/ucns3d_codes.h"

#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/case/case_keys.h"

static bool reconstructs(const Ucns3dInput *input) {
    return ucns3d_order(input) != 1 && !ucns3d_is_overridden(input, "scheme.reconstruction");
}

static bool blends(const Ucns3dInput *input) {
    return reconstructs(input) && ucns3d_is_weno(input);
}

static bool limits(const Ucns3dInput *input) {
    return reconstructs(input) && (input->value[DAT_SCHEME] == DAT_MUSCL || ucns3d_has_mood(input));
}

static bool has_variable_set(const Ucns3dInput *input) {
    return blends(input) || (reconstructs(input) && input->value[DAT_SCHEME] == DAT_MUSCL);
}

static bool has_fitted_gradients(const Ucns3dInput *input) {
    return ucns3d_is_viscous(input) && ucns3d_order(input) != 1;
}

#define HAS(number, name) {number, name, ""}
#define LACKS(number, name) {number, name, nullptr}

const Rule UCNS3D_RULES[] = {
    {DAT_DIMENSION, nullptr, nullptr, {HAS(2, "2D"), HAS(3, "3D")}},
    {DAT_PROFILE,
     nullptr,
     nullptr,
     {HAS(0, "default"), HAS(-1, "timed output"), LACKS(9, "robust RANS"), LACKS(100, "DG"),
      LACKS(101, "DG"), LACKS(102, "DG")}},
    {DAT_EQUATIONS,
     nullptr,
     "flow.equations",
     {{DAT_NAVIER_STOKES, "Navier-Stokes", "navier-stokes"},
      {DAT_EULER, "Euler", "euler"},
      LACKS(3, "linear advection"),
      LACKS(4, "linear advection"),
      LACKS(-1, "multi-species")}},
    {DAT_TURBULENCE, nullptr, nullptr, {HAS(0, "off"), LACKS(1, "on")}},
    {DAT_SCHEME,
     reconstructs,
     "scheme.reconstruction",
     {HAS(DAT_UNLIMITED, "unlimited"), HAS(DAT_MUSCL, "MUSCL"), HAS(DAT_WENO, "WENO"),
      LACKS(4, "hybrid WENO")}},
    {DAT_RIEMANN_SOLVER,
     nullptr,
     "scheme.riemann",
     {{1, "HLLC", "hllc"},
      {2, "Rusanov", "rusanov"},
      {3, "Roe", "roe"},
      {9, "HLL", "hll"},
      LACKS(4, "Roe-HLL"),
      LACKS(5, "a variant of Roe"),
      LACKS(8, "HLL-HLLC"),
      LACKS(12, "Roe with half dissipation")}},
    {DAT_LIMITER,
     limits,
     "scheme.limiter",
     {{1, "Barth-Jespersen", "barth-jespersen"},
      {3, "MOGE", "extended-bounds"},
      {7, "Venkatakrishnan", "venkatakrishnan"},
      LACKS(2, "MOG"),
      LACKS(4, "MOGV"),
      LACKS(5, "van Albada"),
      LACKS(6, "van Leer"),
      LACKS(8, "blended Venkatakrishnan"),
      LACKS(9, "blended MOG"),
      LACKS(10, "restrictive Barth-Jespersen"),
      LACKS(11, "vector Barth-Jespersen")}},
    {DAT_BASIS, nullptr, nullptr, {HAS(1, "monomials"), HAS(2, "Legendre"), HAS(4, "Taylor")}},
    {DAT_WENO_VARIABLES,
     has_variable_set,
     "scheme.variables",
     {{1, "conserved", "conserved"},
      {2, "characteristic", "characteristic"},
      {3, "primitive", "primitive"}}},
    {DAT_STENCIL_TYPE,
     blends,
     "scheme.reconstruction",
     {HAS(0, "classic WENO"), HAS(1, "classic WENO"), HAS(2, "classic WENO"),
      HAS(DAT_CENTRAL_WENO, "CWENO")}},
    {DAT_WENO_WEIGHTS,
     blends,
     "scheme.reconstruction",
     {HAS(0, "classic weights"), HAS(1, "Z weights")}},
    {DAT_TIME_SCHEME,
     nullptr,
     "time.method",
     {{1, "forward Euler", "forward-euler"},
      {2, "RK2", "ssp-rk2"},
      {DAT_RK3, "RK3", "ssp-rk3"},
      {DAT_RK54, "RK4", "ssp-rk54"},
      {DAT_LOCAL_STEPS, "local steps", "ssp-rk2"},
      LACKS(DAT_IMPLICIT, "implicit"),
      LACKS(11, "dual time"),
      LACKS(12, "dual time")}},
    {DAT_PERIODIC, nullptr, nullptr, {HAS(0, "off"), HAS(1, "on")}},
    {DAT_SUBSONIC, nullptr, nullptr, {HAS(0, "supersonic"), HAS(1, "subsonic")}},
    {DAT_GRADIENTS,
     has_fitted_gradients,
     "scheme.gradients",
     {{0, "least squares", "least-squares"}, {1, "Green-Gauss", "green-gauss"}}},
    {DAT_LOW_MACH, nullptr, "scheme.low_mach", {{0, "off", "no"}, {1, "on", "yes"}}},
};

const size_t UCNS3D_RULE_COUNT = COUNT_OF(UCNS3D_RULES);

bool rule_applies(const Rule *rule, const Ucns3dInput *input) {
    return (!rule->matters || rule->matters(input)) &&
           !(rule->key && ucns3d_is_overridden(input, rule->key));
}

bool ucns3d_code_applies(const Ucns3dInput *input, DatSetting setting) {
    const Rule *rule = UCNS3D_RULES;
    while (rule->setting != setting)
        rule++;
    return rule_applies(rule, input);
}

const Code *rule_code(const Rule *rule, const Ucns3dInput *input) {
    for (int at = 0; at < MOST_CODES && rule->codes[at].name; at++)
        if (rule->codes[at].number == input->value[rule->setting])
            return &rule->codes[at];
    return nullptr;
}

void ucns3d_encode_choices(const Case *settings, double *values) {
    for (const Rule *rule = UCNS3D_RULES; rule < UCNS3D_RULES + UCNS3D_RULE_COUNT; rule++) {
        char *value = rule->key ? key_format(keys_find(CASE_KEYS, rule->key), settings) : nullptr;
        for (int at = MOST_CODES - 1; value && at >= 0; at--)
            if (rule->codes[at].value && strcmp(rule->codes[at].value, value) == 0)
                values[rule->setting] = rule->codes[at].number;
        free(value);
    }
    const Scheme *scheme = &settings->scheme;
    bool classic = scheme->reconstruction == RECONSTRUCTION_WENO;
    double weight = scheme->central_weight;
    values[DAT_ORDER] = scheme->order;
    values[DAT_SCHEME] = scheme_blends(scheme)                            ? DAT_WENO
                         : scheme->reconstruction == RECONSTRUCTION_MUSCL ? DAT_MUSCL
                                                                          : DAT_UNLIMITED;
    values[DAT_STENCIL_TYPE] = classic ? 0 : DAT_CENTRAL_WENO;
    values[DAT_WENO_WEIGHTS] = scheme->reconstruction == RECONSTRUCTION_CWENOZ;
    values[DAT_CENTRAL_WEIGHT] =
        (classic ? weight * (values[DAT_DIMENSION] + 1) : 1) / (1 - weight);
    values[DAT_SCALARS] = settings->flow.scalars;
    if (settings->time.stepping == STEPPING_LOCAL)
        values[DAT_TIME_SCHEME] = DAT_LOCAL_STEPS;
}
