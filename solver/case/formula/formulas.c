#include "solver/case/formula/formulas.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/portable_math.h"
#include "solver/case/formula/parser.h"

enum { DENSITY = 0, PRESSURE = 4, GAS_VALUES = 5, STATE_VALUES = GAS_VALUES + MAX_SCALARS };
enum { MAX_FORMULAS = 1000 };

// In the order of FlowState and of Gains.
static const char *const STATE_NAMES[] = {
    "density",   "velocity_x", "velocity_y", "velocity_z", "pressure",  "scalar_1",  "scalar_2",
    "scalar_3",  "scalar_4",   "scalar_5",   "scalar_6",   "scalar_7",  "scalar_8",  "scalar_9",
    "scalar_10", "scalar_11",  "scalar_12",  "scalar_13",  "scalar_14", "scalar_15", "scalar_16"};
static const char *const GAIN_NAMES[] = {"mass", "momentum_x", "momentum_y", "momentum_z",
                                         "energy"};
static_assert(COUNT_OF(STATE_NAMES) == STATE_VALUES &&
                  sizeof(FlowState) == STATE_VALUES * sizeof(double),
              "a FlowState is filled as an array");

struct Formulas {
    IniFile entries; // those in force, with section and key in lower case
    int first_value; // of the state that formulas give: all of it, or the scalars
    Routine state, gains, inflow;
};

const char *scalar_name(int scalar) {
    return STATE_NAMES[GAS_VALUES + scalar];
}

static int index_of(const char *name, const char *const *names, int count) {
    while (count > 0 && strcasecmp(names[count - 1], name) != 0)
        count--;
    return count - 1;
}

static int state_index(const char *section, const char *key) {
    int index = index_of(key, STATE_NAMES, STATE_VALUES);
    return strcasecmp(section, "initial") == 0 ||
                   (strcasecmp(section, "inflow") == 0 && index >= GAS_VALUES)
               ? index
               : -1;
}

bool is_formula_key(const char *section, const char *key) {
    return strcasecmp(section, "define") == 0 || state_index(section, key) >= 0 ||
           (strcasecmp(section, "source") == 0 && index_of(key, GAIN_NAMES, GAS_VALUES) >= 0);
}

bool formulas_check_scalar_key(const IniEntry *entry, Error *error) {
    static const char PREFIX[] = "scalar_";
    if (!entry->key || state_index(entry->section, scalar_name(0)) < 0 ||
        strncasecmp(entry->key, PREFIX, strlen(PREFIX)) != 0 ||
        is_formula_key(entry->section, entry->key))
        return true;
    return fail_at(error, entry->origin, 0,
                   "there is no %s.%s: the limit is %d passive scalars, scalar_1 to scalar_%d",
                   entry->section, entry->key, MAX_SCALARS, MAX_SCALARS);
}

// Formulas are taken out before keys are stored, so the rows of this type only document them.
static bool parse_formula(const Key *, const IniEntry *entry, void *) {
    return is_formula_key(entry->section, entry->key);
}

static char *describe_formula(const Key *) {
    return format_text("a formula");
}

const KeyType KEY_FORMULA = {parse_formula, nullptr, describe_formula, false};

static void to_lower_case(char *text) {
    for (; *text; text++)
        *text = (char)tolower((unsigned char)*text);
}

static const IniEntry *in_force(const IniFile *file, const IniFile *overrides, const char *section,
                                const char *key) {
    const IniEntry *entry = ini_file_find(overrides, section, key);
    return entry ? entry : ini_file_find(file, section, key);
}

static bool collect(const IniFile *from, const IniFile *overrides, IniFile *entries, Error *error) {
    for (size_t at = 0; at < from->count; at++) {
        const IniEntry *entry = &from->entries[at];
        if (!entry->key || !is_formula_key(entry->section, entry->key) ||
            in_force(from, overrides, entry->section, entry->key) != entry ||
            strcasecmp(entry->value, "none") == 0)
            continue;
        if (entries->count == MAX_FORMULAS)
            return fail_at(error, entry->origin, 0, "the limit is %d formulas", MAX_FORMULAS);
        ini_file_copy(entries, entry);
        to_lower_case(entries->entries[entries->count - 1].section);
        to_lower_case(entries->entries[entries->count - 1].key);
    }
    return true;
}

// Where the case is silent on flow.initial or flow.scalars, its formulas decide.
static bool settle_flow(const IniFile *file, const IniFile *overrides, const IniFile *entries,
                        FlowSettings *flow, Error *error) {
    const IniEntry *initial = in_force(file, overrides, "flow", "initial");
    const IniEntry *scalars = in_force(file, overrides, "flow", "scalars");
    bool has_gas = false;
    for (size_t at = 0; at < entries->count; at++) {
        const IniEntry *entry = &entries->entries[at];
        int index = state_index(entry->section, entry->key);
        if (index < 0)
            continue;
        has_gas |= index < GAS_VALUES;
        if (index < GAS_VALUES && !initial && flow->initial == FLOWS[0])
            flow->initial = &FORMULA_FLOW;
        if (index < GAS_VALUES && flow->initial != &FORMULA_FLOW)
            return fail_at(error, entry->origin, 0,
                           "initial.%s has no use while flow.initial is %s; set flow.initial = "
                           "formula, or initial.%s = none",
                           entry->key, flow->initial->name, entry->key);
        if (index < GAS_VALUES + flow->scalars)
            continue;
        if (scalars)
            return fail_at(error, entry->origin, 0, "there is no %s: flow.scalars is %d",
                           entry->key, flow->scalars);
        flow->scalars = index + 1 - GAS_VALUES;
    }
    if (initial && flow->initial == &FORMULA_FLOW && !has_gas)
        return fail_at(error, initial->origin, 0,
                       "flow.initial = formula needs a section [initial] with density, velocity_x, "
                       "velocity_y, velocity_z or pressure");
    return true;
}

static void add_built_in_names(Scope *scope, const FlowSettings *flow) {
    static const char *const INPUTS[] = {[OP_X] = "x", [OP_Y] = "y", [OP_Z] = "z", [OP_T] = "t"};
    for (Operation input = OP_X; input <= OP_T; input++)
        scope_add(scope, INPUTS[input], nullptr, graph_apply(&scope->graph, input, 0, 0, 0));
    const struct {
        const char *name;
        double value;
    } constants[] = {
        {"pi", PI},
        {"gamma", flow->gamma},
        {"mach", flow->mach},
        {"reynolds", flow->reynolds},
        {"prandtl", flow->prandtl},
        {"schmidt", flow->schmidt},
        {"sutherland", flow->sutherland},
        {"density_ref", flow->density},
        {"speed_ref", flow->speed},
        {"length_ref", flow->length},
        {"pressure_ref", reference_pressure(flow)},
        {"viscosity_ref", flow->density * flow->speed * flow->length / flow->reynolds}};
    for (size_t at = 0; at < COUNT_OF(constants); at++)
        scope_add(scope, constants[at].name, nullptr,
                  graph_number(&scope->graph, constants[at].value));
}

static bool add_definitions(Scope *scope, const IniFile *entries, Error *error) {
    for (size_t at = 0; at < entries->count; at++) {
        const IniEntry *entry = &entries->entries[at];
        if (strcmp(entry->section, "define") != 0)
            continue;
        if (!is_symbol_name(entry->key))
            return fail_at(error, entry->origin, 0,
                           "'%.80s' cannot be defined: a name is a letter and up to 62 letters, "
                           "digits and underscores, and is not that of a function",
                           entry->key);
        if (scope_find(scope, entry->key))
            return fail_at(error, entry->origin, 0,
                           "'%s' has a meaning already, in any letter case; take another name",
                           entry->key);
        scope_add(scope, entry->key, entry, NO_NODE);
    }
    return true;
}

// Of `count` symbols. Without a formula one has the node in `fallbacks`, or else 0; and if none has
// a formula, the routine is left empty.
static bool steady_routine(Scope *scope, const Symbol *symbols, int count, const int *fallbacks,
                           Routine *routine, Error *error) {
    int results[MAX_SCALARS];
    bool any = false;
    for (int at = 0; at < count; at++) {
        const IniEntry *entry = symbols[at].entry;
        results[at] = entry || !fallbacks ? symbols[at].node : fallbacks[at];
        any |= entry != nullptr;
        if (entry && scope->graph.nodes[results[at]].inputs & 1U << OP_T)
            return fail_at(error, entry->origin, 0, "%s.%s depends on t, but [%s] is steady",
                           entry->section, entry->key, entry->section);
    }
    *routine = routine_create(&scope->graph, any ? count : 0, results);
    return true;
}

static bool compile(Formulas *formulas, const FlowSettings *flow, Scope *scope, Error *error) {
    const IniFile *entries = &formulas->entries;
    add_built_in_names(scope, flow);
    int first = formulas->first_value = flow->initial == &FORMULA_FLOW ? 0 : GAS_VALUES;
    int value_count = GAS_VALUES + flow->scalars - first;
    const double defaults[STATE_VALUES] = {
        [DENSITY] = flow->density, [PRESSURE] = reference_pressure(flow)};
    size_t start = scope->count;
    for (int at = first; at < first + value_count; at++)
        scope_add(scope, STATE_NAMES[at], ini_file_find(entries, "initial", STATE_NAMES[at]),
                  graph_number(&scope->graph, defaults[at]));
    // The others cannot be used by name, which leaves `mass` and `energy` to [define].
    int zero = graph_number(&scope->graph, 0);
    for (int at = 0; at < GAS_VALUES; at++)
        scope_add(scope, "", ini_file_find(entries, "source", GAIN_NAMES[at]), zero);
    for (int at = 0; at < flow->scalars; at++)
        scope_add(scope, "", ini_file_find(entries, "inflow", scalar_name(at)), zero);
    if (!add_definitions(scope, entries, error) || !scope_compile(scope, error))
        return false;

    const Symbol *values = scope->symbols + start;
    const Symbol *gains = values + value_count;
    int results[STATE_VALUES] = {};
    for (int at = 0; at < value_count; at++)
        results[at] = values[at].node;
    formulas->state = routine_create(&scope->graph, value_count, results);
    return steady_routine(scope, gains, GAS_VALUES, nullptr, &formulas->gains, error) &&
           steady_routine(scope, gains + GAS_VALUES, flow->scalars, results + GAS_VALUES - first,
                          &formulas->inflow, error);
}

bool formulas_read(const IniFile *file, const IniFile *overrides, FlowSettings *flow,
                   Error *error) {
    Formulas *formulas = NEW(Formulas, 1);
    Scope scope = {};
    bool valid = collect(file, overrides, &formulas->entries, error) &&
                 collect(overrides, overrides, &formulas->entries, error) &&
                 settle_flow(file, overrides, &formulas->entries, flow, error);
    bool any = formulas->entries.count > 0;
    valid = valid && (!any || compile(formulas, flow, &scope, error));
    if (valid && any)
        flow->formulas = formulas;
    else
        formulas_free(formulas);
    scope_free(&scope);
    if (valid && flow->initial->source && formulas_have_sources(flow->formulas))
        return fail_at(error, in_force(file, overrides, "flow", "initial")->origin, 0,
                       "flow.initial = %s has sources of its own; remove [source]",
                       flow->initial->name);
    const IniEntry *exact = in_force(file, overrides, "initial", "exact");
    if (valid && exact && flow->exact && flow->initial != &FORMULA_FLOW)
        return fail_at(error, exact->origin, 0, "initial.exact is for flow.initial = formula");
    return valid;
}

void formulas_free(Formulas *formulas) {
    if (!formulas)
        return;
    ini_file_free(&formulas->entries);
    routine_free(&formulas->state);
    routine_free(&formulas->gains);
    routine_free(&formulas->inflow);
    free(formulas);
}

void formulas_to_json(const Formulas *formulas, json_t *object) {
    for (size_t at = 0; formulas && at < formulas->entries.count; at++) {
        const IniEntry *entry = &formulas->entries.entries[at];
        // One space for any run of them, so that indenting a formula does not change the case.
        char *text = NEW(char, strlen(entry->value) + 1);
        char *end = text;
        for (const char *from = entry->value; *from; from++)
            if (!isspace((unsigned char)*from))
                *end++ = *from;
            else if (!isspace((unsigned char)from[1]))
                *end++ = ' ';
        char *name = format_text("%s.%s", entry->section, entry->key);
        json_object_set_new(object, name, json_string(text));
        free(name);
        free(text);
    }
}

void formulas_set_states(const Formulas *formulas, size_t count, const Vector3 *positions,
                         double time, FlowState *states) {
    routine_run(&formulas->state, count, positions, time, STATE_VALUES,
                (double *)states + formulas->first_value);
}

void formulas_set_gains(const Formulas *formulas, size_t count, const Vector3 *positions,
                        Gains *gains) {
    routine_run(&formulas->gains, count, positions, 0, GAS_VALUES, (double *)gains);
}

void formulas_set_inflow(const Formulas *formulas, size_t count, const Vector3 *positions,
                         FlowState *states) {
    routine_run(&formulas->inflow, count, positions, 0, STATE_VALUES,
                (double *)states + GAS_VALUES);
}

bool formulas_have_inflow(const Formulas *formulas) {
    return formulas && formulas->inflow.result_count > 0;
}

bool formulas_have_sources(const Formulas *formulas) {
    return formulas && formulas->gains.result_count > 0;
}

static bool is_identifier_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool formulas_use_name(const Formulas *formulas, const char *name) {
    for (size_t index = 0; formulas && index < formulas->entries.count; index++) {
        const char *formula = formulas->entries.entries[index].value;
        for (const char *match = formula; (match = strcasestr(match, name)); match++)
            if ((match == formula || !is_identifier_character(match[-1])) &&
                !is_identifier_character(match[strlen(name)]))
                return true;
    }
    return false;
}

static bool check_value(const IniEntry *entry, double value, bool positive, Vector3 position,
                        Error *error) {
    if (!entry || (isfinite(value) && (!positive || value > 0)))
        return true;
    char *shown = isnan(value) ? format_text("not a number") : format_text("%g", value);
    char *place = ini_entry_place(entry, 0);
    error_set_at(error, place, 0, "%s.%s is %s at (%g, %g, %g); it must be %sfinite",
                 entry->section, entry->key, shown, position.at[0], position.at[1], position.at[2],
                 positive ? "positive and " : "");
    free(place);
    free(shown);
    return false;
}

bool formulas_check_point(const Formulas *formulas, Vector3 position, Error *error) {
    double values[STATE_VALUES] = {};
    double gains[GAS_VALUES] = {};
    routine_run(&formulas->state, 1, &position, 0, 0, values + formulas->first_value);
    routine_run(&formulas->gains, 1, &position, 0, 0, gains);
    bool valid = true;
    for (int at = 0; valid && at < STATE_VALUES; at++)
        valid = check_value(ini_file_find(&formulas->entries, "initial", STATE_NAMES[at]),
                            values[at], at == DENSITY || at == PRESSURE, position, error);
    for (int at = 0; valid && at < GAS_VALUES; at++)
        valid = check_value(ini_file_find(&formulas->entries, "source", GAIN_NAMES[at]), gains[at],
                            false, position, error);
    routine_run(&formulas->inflow, 1, &position, 0, 0, values);
    for (int at = 0; valid && at < MAX_SCALARS; at++)
        valid = check_value(ini_file_find(&formulas->entries, "inflow", scalar_name(at)),
                            values[at], false, position, error);
    return valid;
}

static FlowState state(const FlowSettings *settings, Vector3 position, double time) {
    FlowState result = {};
    formulas_set_states(settings->formulas, 1, &position, time, &result);
    return result;
}

const Flow FORMULA_FLOW = {.name = "formula", .state = state};
