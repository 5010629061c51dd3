// The values of UCNS3D.DAT that Lockstep does not support, or that are out of range.
#include <math.h>
#include <stdlib.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d_codes.h"
#include "solver/case/ucns3d_parts.h"

void ucns3d_refuse_value(const Ucns3dInput *input, Ucns3dUsage *usage, DatSetting setting,
                         const char *cause, const char *key) {
    if (key && ucns3d_is_overridden(input, key))
        return;
    usage->is_consumed[setting] = true;
    refusals_add(&usage->refusals, input->path, DAT_PLACES[setting].line, "%s = %.15g %s%s%s",
                 DAT_PLACES[setting].name, input->value[setting], cause, key ? "; or set " : "",
                 key ? key : "");
}

static void check_code(const Ucns3dInput *input, Ucns3dUsage *usage, const Rule *rule) {
    const Code *chosen = rule_code(rule, input);
    if ((chosen && chosen->value) || !rule_applies(rule, input))
        return;
    char *cause = chosen ? format_text("(%s) is not supported; Lockstep has", chosen->name)
                         : format_text("is not supported; Lockstep has");
    for (int index = 0; index < MOST_CODES && rule->codes[index].value; index++) {
        char *extended = format_text("%s%s %d (%s)", cause, index ? "," : "",
                                     rule->codes[index].number, rule->codes[index].name);
        free(cause);
        cause = extended;
    }
    ucns3d_refuse_value(input, usage, rule->setting, cause, rule->key);
    free(cause);
}

static void check_range(const Ucns3dInput *input, Ucns3dUsage *usage, DatSetting setting, int min,
                        int max, const char *key) {
    char *cause = format_text("is not supported; Lockstep has %d to %d", min, max);
    if (input->value[setting] < min || input->value[setting] > max)
        ucns3d_refuse_value(input, usage, setting, cause, key);
    free(cause);
}

static void check_lower_bounds(const Ucns3dInput *input, Ucns3dUsage *usage) {
    const double *value = input->value;
    bool is_viscous = ucns3d_is_viscous(input);
    bool is_central = value[DAT_STENCIL_TYPE] == DAT_CENTRAL_WENO;
    const struct {
        DatSetting setting;
        bool applies;
        int bound; // exclusive
        const char *key;
    } bounds[] = {
        {DAT_DENSITY, true, 0, nullptr},
        {DAT_GAMMA, true, 1, nullptr},
        {DAT_PRANDTL, is_viscous, 0, "flow.prandtl"},
        {DAT_REYNOLDS, is_viscous, 0, "flow.reynolds"},
        {DAT_LENGTH, is_viscous, 0, "flow.length"},
        {DAT_CENTRAL_WEIGHT, ucns3d_code_applies(input, DAT_STENCIL_TYPE), is_central ? 1 : 0,
         "scheme.central_weight"},
        {DAT_CFL, true, 0, "time.cfl"},
        {DAT_SCALE, true, 0, "mesh.scale"},
        {DAT_END_TIME, !ucns3d_is_steady(input), 0, "time.end"},
        {DAT_STEPS, true, 0, "time.steps"},
        {DAT_WALL_CLOCK, true, 0, "checkpoint.wall_limit"},
        {DAT_OUTPUT_INTERVAL, ucns3d_has_timed_output(input), 0, "output.fields_interval"},
        {DAT_AVERAGING, true, -1, "output.average_from_step"},
    };
    for (size_t index = 0; index < COUNT_OF(bounds); index++) {
        char *cause = format_text("must be above %d", bounds[index].bound);
        if (bounds[index].applies && value[bounds[index].setting] <= bounds[index].bound)
            ucns3d_refuse_value(input, usage, bounds[index].setting, cause, bounds[index].key);
        free(cause);
    }
}

static void check_initial_condition(const Ucns3dInput *input, Ucns3dUsage *usage) {
    // These also replace a boundary condition, so another flow.initial does not stand for them.
    static const int WITH_BOUNDARY_CONDITION[] = {133, 222, 790, 977, 4440, 10000};
    const char *key = "flow.initial";
    for (size_t index = 0; index < COUNT_OF(WITH_BOUNDARY_CONDITION); index++)
        if (input->value[DAT_INITIAL_CONDITION] == WITH_BOUNDARY_CONDITION[index])
            key = nullptr;
    if (!ucns3d_flow_is_available(input))
        ucns3d_refuse_value(input, usage, DAT_INITIAL_CONDITION,
                            "is not supported; Lockstep has 4 (free stream), 95 and 101, and in 2D "
                            "3, 25, 30, 31, 65, 75, 102 (inviscid), 104 and 266",
                            key);
}

// UCNS3D's inflow is line 18 and its two states are fixed, where Lockstep derives both from the
// shock. They agree for the standard problem only.
static void check_double_mach(const Ucns3dInput *input, Ucns3dUsage *usage) {
    static constexpr double RELATIVE_TOLERANCE = 2e-3; // of values typed with three digits
    const struct {
        DatSetting setting;
        double expected;
    } values[] = {{DAT_DENSITY, 8}, {DAT_U, 8.25 * sqrt(0.75)},
                  {DAT_V, -4.125},  {DAT_PRESSURE, 116.5},
                  {DAT_ANGLE, 0},   {DAT_GAMMA, 1.4}};
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        double expected = values[index].expected;
        char *cause = format_text("must be %g for initial condition 102, whose inflow is the "
                                  "state behind the Mach 10 shock",
                                  expected);
        if (fabs(input->value[values[index].setting] - expected) >
            RELATIVE_TOLERANCE * fabs(expected))
            ucns3d_refuse_value(input, usage, values[index].setting, cause, nullptr);
        free(cause);
    }
}

static void check_companion_files(const Ucns3dInput *input, Ucns3dUsage *usage) {
    char *mood_path = format_text("%sMOOD.DAT", input->folder);
    char *thermal_path = format_text("%sTHERMAL.DAT", input->folder);
    if (ucns3d_has_mood(input) && input->value[DAT_SCHEME] != DAT_UNLIMITED)
        refusals_add(&usage->refusals, mood_path, 0,
                     "MOOD on top of a limited scheme is not supported; Lockstep has MOOD with "
                     "scheme 1 (unlimited); or set scheme.reconstruction");
    if (ucns3d_has_wall_temperature(input) && input->wall_temperature <= 0)
        refusals_add(&usage->refusals, thermal_path, 2, "wall temperature = %.15g must be above 0",
                     input->wall_temperature);
    free(thermal_path);
    free(mood_path);
}

void ucns3d_check_values(const Ucns3dInput *input, Ucns3dUsage *usage) {
    const double *value = input->value;
    check_initial_condition(input, usage);
    if (ucns3d_is_double_mach(input))
        check_double_mach(input, usage);
    check_range(input, usage, DAT_SCALARS, 0, MAX_SCALARS, "flow.scalars");
    if (ucns3d_is_viscous(input) && value[DAT_U] <= 0)
        ucns3d_refuse_value(input, usage, DAT_U,
                            "must be above 0, since the viscosity is proportional to it", nullptr);
    if (value[DAT_PRESSURE] == 0)
        ucns3d_refuse_value(input, usage, DAT_PRESSURE,
                            "must be above 0, or -1 for density / gamma", nullptr);
    check_lower_bounds(input, usage);
    check_range(input, usage, DAT_ORDER, MIN_ORDER, MAX_ORDER, "scheme.order");
    if (value[DAT_ORDER] == 1 && value[DAT_SCHEME] != DAT_UNLIMITED)
        ucns3d_refuse_value(input, usage, DAT_ORDER,
                            "is second order in UCNS3D unless the scheme is 1; write order 2, or "
                            "scheme 1 for first order",
                            "scheme.order");
    for (size_t index = 0; index < UCNS3D_RULE_COUNT; index++)
        check_code(input, usage, &UCNS3D_RULES[index]);
    if (value[DAT_SCHEME] == DAT_MUSCL && value[DAT_WENO_VARIABLES] == DAT_CHARACTERISTIC &&
        ucns3d_code_applies(input, DAT_WENO_VARIABLES))
        ucns3d_refuse_value(input, usage, DAT_WENO_VARIABLES,
                            "(characteristic) is invalid with MUSCL in UCNS3D 4, which takes 1 "
                            "(conserved) or 3 (primitive)",
                            "scheme.variables");
    if (ucns3d_is_steady(input) && value[DAT_RESIDUAL] > 1)
        ucns3d_refuse_value(input, usage, DAT_RESIDUAL, "must be at most 1", "time.residual");
    check_range(input, usage, DAT_PROBES, 0, MAX_PROBES, "output.probes");
    check_companion_files(input, usage);
}
