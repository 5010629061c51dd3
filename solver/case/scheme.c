#include "solver/case/scheme.h"

#include <math.h>

#include "solver/base/index.h"

// A jump raises the central indicator more at a higher degree, so CWENOZ can afford more weight
// there for the same overshoot. Without its test for smoothness, only a large weight keeps the
// sectors out of smooth flow.
static double default_central_weight(const Scheme *scheme) {
    if (scheme->reconstruction == RECONSTRUCTION_CWENO ||
        scheme->reconstruction == RECONSTRUCTION_WENO)
        return 0.999;
    static const double FROM_ORDER_5[] = {0.999, 0.9999, 0.9999999};
    return scheme->order < 5 ? 0.99 : FROM_ORDER_5[scheme->order - 5];
}

// Where the stencil is centred, no noise grows that the sectors would have to hold down. There they
// would only damp small eddies.
static double default_centred_weight(const Scheme *scheme) {
    if (scheme->central_weight != 0)
        return scheme->central_weight;
    double weight = default_central_weight(scheme);
    return scheme->reconstruction == RECONSTRUCTION_CWENOZ ? fmax(weight, 0.9999) : weight;
}

// Bounds on new extrema need full upwinding, and so does the march to a steady state.
static double default_upwinding(const Case *settings) {
    const Scheme *scheme = &settings->scheme;
    bool resolves_eddies = settings->flow.equations == EQUATIONS_NAVIER_STOKES &&
                           settings->time.stepping == STEPPING_GLOBAL && scheme->order >= 3;
    bool bounded = scheme->reconstruction == RECONSTRUCTION_MUSCL ||
                   scheme->reconstruction == RECONSTRUCTION_MOOD;
    return resolves_eddies && !bounded ? 0.2 : 1;
}

static void settle(Case *settings) {
    Scheme *scheme = &settings->scheme;
    if (scheme->reconstruction == RECONSTRUCTION_AUTO)
        scheme->reconstruction = scheme->order == 1   ? RECONSTRUCTION_LINEAR
                                 : scheme->order == 2 ? RECONSTRUCTION_MUSCL
                                                      : RECONSTRUCTION_CWENOZ;
    bool viscous = settings->flow.equations == EQUATIONS_NAVIER_STOKES;
    if (scheme->gradients == GRADIENTS_AUTO)
        scheme->gradients =
            viscous && scheme->order == 1 ? GRADIENTS_GREEN_GAUSS : GRADIENTS_LEAST_SQUARES;
    if (scheme->centred_weight == 0)
        scheme->centred_weight = default_centred_weight(scheme);
    if (scheme->central_weight == 0)
        scheme->central_weight = default_central_weight(scheme);
    if (scheme->upwinding == 0)
        scheme->upwinding = default_upwinding(settings);
    if (scheme->tolerance == 0)
        scheme->tolerance = scheme->reconstruction == RECONSTRUCTION_MOOD ? 1e-4 : 3e-3;
    if (settings->time.cfl == 0 && settings->time.step_rule == STEP_RULE_UCNS3D)
        settings->time.cfl = 2;
}

static bool uses_condition(const Case *settings, BoundaryType type) {
    for (int at = 0; at < settings->boundary_count; at++)
        if (settings->boundaries[at].condition.type == type)
            return true;
    return false;
}

bool case_settle_scheme(const IniFile *file, const IniFile *overrides, Case *settings,
                        Error *error) {
    settle(settings);
    const Scheme *scheme = &settings->scheme;
    Reconstruction kind = scheme->reconstruction;
    bool central = kind == RECONSTRUCTION_CWENO || kind == RECONSTRUCTION_CWENOZ;
    bool limited = kind == RECONSTRUCTION_MUSCL || kind == RECONSTRUCTION_MOOD;
    bool viscous = settings->flow.equations == EQUATIONS_NAVIER_STOKES;
    bool green_gauss = scheme->gradients == GRADIENTS_GREEN_GAUSS;
    const struct {
        bool applies;
        const char *section, *key, *reason;
    } refusals[] = {
        {central && scheme->order < 3, "scheme", "reconstruction",
         "cweno and cwenoz blend a polynomial with ones of lower degree, so they start at order 3; "
         "at order 2 take muscl or weno"},
        {kind != RECONSTRUCTION_LINEAR && scheme->order == 1, "scheme", "reconstruction",
         "at order 1 the state is constant in each cell, so there is nothing to limit; take "
         "linear"},
        {kind == RECONSTRUCTION_LINEAR && scheme->variables != VARIABLES_CONSERVED, "scheme",
         "variables", "an unlimited fit is the same in any variables; take conserved"},
        {!central && scheme->sectors != SECTORS_QUADRATIC, "scheme", "sectors",
         "only cweno and cwenoz have sectors of a degree of their own"},
        {!limited && scheme->limiter != LIMITER_BARTH_JESPERSEN, "scheme", "limiter",
         "only muscl and mood use a slope limiter"},
        {viscous && scheme->order == 1 && !green_gauss, "scheme", "gradients",
         "at order 1 there is no fit to differentiate; take green-gauss"},
        {!viscous && scheme->order != 2 && green_gauss, "scheme", "gradients",
         "green-gauss gives viscous gradients, and the slopes at order 2; this case has neither"},
        {scheme->upwinding < 1 && (!viscous || scheme->order == 1), "scheme", "upwinding",
         "vortices are found from the polynomials' gradients, which only navier-stokes has, from "
         "order 2"},
        {settings->time.method == METHOD_FORWARD_EULER && settings->time.cfl == 0 &&
             scheme->order > 1 && kind != RECONSTRUCTION_MUSCL,
         "time", "method",
         "above order 1, forward-euler has no stable step but with muscl; take ssp-rk2, or set "
         "time.cfl yourself"},
        {uses_condition(settings, BOUNDARY_SHOCK) && settings->flow.initial != &MOVING_SHOCK,
         "flow", "initial",
         "the boundary condition 'shock' follows the shock of flow.initial = moving-shock"},
        {vector_length(settings->flow.shock.normal) == 0, "flow", "shock_normal",
         "a direction must not be zero"},
    };
    for (size_t at = 0; at < COUNT_OF(refusals); at++) {
        if (!refusals[at].applies)
            continue;
        const IniEntry *entry = ini_file_find(overrides, refusals[at].section, refusals[at].key);
        entry = entry ? entry : ini_file_find(file, refusals[at].section, refusals[at].key);
        return fail_at(error, entry ? entry->origin : settings->path, 0, "%s.%s: %s",
                       refusals[at].section, refusals[at].key, refusals[at].reason);
    }
    return true;
}

Sizes case_sizes(const Case *settings, int dimension) {
    const Scheme *scheme = &settings->scheme;
    int variables = dimension + 2;
    int scalars = settings->flow.scalars;
    return (Sizes){.dimension = dimension,
                   .variables = variables,
                   .terms = TERM_COUNT(dimension, scheme->order - 1),
                   .sector_terms = TERM_COUNT(dimension, scheme_sector_degree(scheme)),
                   .scalars = scalars,
                   .scalar_sheets = (scalars + variables - 1) / variables,
                   .flow_sheets = scheme->variables == VARIABLES_CHARACTERISTIC ? 2 * dimension : 1,
                   .gradients = settings->flow.equations == EQUATIONS_NAVIER_STOKES &&
                                scheme->gradients == GRADIENTS_GREEN_GAUSS,
                   .sources = flow_has_sources(&settings->flow),
                   .initial_states = scalars > 0 || uses_condition(settings, BOUNDARY_INITIAL),
                   .centroids = uses_condition(settings, BOUNDARY_SHOCK)};
}
