// From UCNS3D's settings to the entries of a case file, so that both share checks and messages.
#include "solver/case/ucns3d.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/portable_math.h"
#include "solver/case/case_keys.h"
#include "solver/case/formula/formulas.h"
#include "solver/case/ucns3d_codes.h"
#include "solver/case/ucns3d_parts.h"

// UCNS3D takes the ratio for a non-dimensional case, and the temperature for one in SI units.
static constexpr double SUTHERLAND_RATIO = 0.412158681;
static constexpr double SUTHERLAND_KELVIN = 110;
static constexpr double LEAST_TOLERANCE = 1e-14; // stands for 0, and lets rounding errors pass

static const struct {
    DatSetting setting;
    const char *key;
} COPIED[] = {
    {DAT_GAMMA, "flow.gamma"},
    {DAT_DENSITY, "flow.density"},
    {DAT_ORDER, "scheme.order"},
    {DAT_CFL, "time.cfl"},
};

typedef struct {
    const Ucns3dInput *input;
    IniFile *entries;
    Ucns3dUsage *usage;
} Translation;

// Every value that the translation applies is read through this. The others are refused, unless
// they are known to be harmless.
static double consume_value(Translation to, DatSetting setting) {
    to.usage->is_consumed[setting] = true;
    return to.input->value[setting];
}

bool ucns3d_is_case(const char *path) {
    const char *slash = strrchr(path, '/');
    char *inside = format_text("%s/" UCNS3D_FILE, path);
    bool is_case = strcmp(slash ? slash + 1 : path, UCNS3D_FILE) == 0 ||
                   (path[0] && access(inside, F_OK) == 0);
    free(inside);
    return is_case;
}

static void set_from(Translation to, const char *file, int line, const char *key,
                     const char *value) {
    if (ucns3d_is_overridden(to.input, key))
        return;
    size_t dot = strcspn(key, ".");
    char *section = format_text("%.*s", (int)dot, key);
    IniEntry place = {.origin = format_text("%s%s:%d", to.input->folder, file, line),
                      .folder = to.input->folder};
    ini_file_add(to.entries, &place, section, key + dot + 1, value);
    free(place.origin);
    free(section);
}

static void set_text(Translation to, DatSetting from, const char *key, const char *value) {
    set_from(to, UCNS3D_FILE, DAT_PLACES[from].line, key, value);
}

// A key's own format has the fewest digits, but no way to say that a number is not finite.
static char *number_text(double value) {
    return isfinite(value) ? KEY_REAL.format(nullptr, &value) : format_text("%g", value);
}

static void set_number_from(Translation to, const char *file, int line, const char *key,
                            double value) {
    char *text = number_text(value);
    set_from(to, file, line, key, text);
    free(text);
}

static void set_number(Translation to, DatSetting from, const char *key, double value) {
    set_number_from(to, UCNS3D_FILE, DAT_PLACES[from].line, key, value);
}

Vector3 ucns3d_velocity(const Ucns3dInput *input) {
    const double *value = input->value;
    Vector3 velocity = {{value[DAT_U], value[DAT_V], value[DAT_W]}};
    if (value[DAT_ANGLE] != 0) { // v and w are then dropped
        SinCos turn = portable_sincos(fmod(value[DAT_ANGLE], 360) * (PI / 180));
        Vector3 direction = {{turn.cos * value[DAT_ANGLE_X], turn.sin * value[DAT_ANGLE_Y],
                              turn.sin * value[DAT_ANGLE_Z]}};
        velocity = vector_scale(value[DAT_U], direction);
    }
    if (value[DAT_DIMENSION] == 2)
        velocity.at[2] = 0;
    return velocity;
}

// Returns the speed. A plain turn stays an incidence, so that an override of that replaces it.
static double translate_velocity(Translation to) {
    const double *value = to.input->value;
    consume_value(to, DAT_U);
    if (consume_value(to, DAT_ANGLE) != 0) {
        for (DatSetting flag = DAT_ANGLE_X; flag <= DAT_ANGLE_Z; flag++)
            consume_value(to, flag);
    } else {
        consume_value(to, DAT_V);
        if (value[DAT_DIMENSION] != 2)
            consume_value(to, DAT_W);
    }
    double y = value[DAT_ANGLE_Y];
    double z = value[DAT_DIMENSION] == 2 ? 0 : value[DAT_ANGLE_Z];
    bool in_a_plane = value[DAT_ANGLE_X] == 1 && ((y == 1 && z == 0) || (y == 0 && z == 1));
    if (in_a_plane)
        set_text(to, DAT_ANGLE, "flow.up", y == 1 ? "y" : "z");
    if (in_a_plane && value[DAT_ANGLE] != 0 && value[DAT_U] > 0) {
        set_number(to, DAT_ANGLE, "flow.incidence", remainder(value[DAT_ANGLE], 360));
        return value[DAT_U];
    }
    Vector3 velocity = ucns3d_velocity(to.input);
    double speed = vector_length(velocity);
    if (speed == 0)
        return 1; // a unit of speed, and no more: see translate_boundaries
    char *text = KEY_THREE_REALS.format(nullptr, velocity.at);
    set_text(to, DAT_U, "flow.direction", text);
    free(text);
    return speed;
}

// Pressure over density. A negative pressure stands for density / gamma.
static double get_pressure_per_density(const Ucns3dInput *input) {
    const double *value = input->value;
    return value[DAT_PRESSURE] < 0 ? 1 / value[DAT_GAMMA]
                                   : value[DAT_PRESSURE] / value[DAT_DENSITY];
}

static double compute_sutherland_ratio(const Ucns3dInput *input) {
    double gas_constant = ucns3d_gas_constant(input->value[DAT_U]);
    return gas_constant == 1 ? SUTHERLAND_RATIO
                             : SUTHERLAND_KELVIN * gas_constant / get_pressure_per_density(input);
}

static void translate_flow(Translation to) {
    const double *value = to.input->value;
    double speed = translate_velocity(to);
    double pressure = consume_value(to, DAT_PRESSURE);
    double sound_squared = pressure < 0 ? 1 : value[DAT_GAMMA] * pressure / value[DAT_DENSITY];
    set_number(to, DAT_U, "flow.speed", speed);
    set_number(to, DAT_PRESSURE, "flow.mach", speed / sqrt(sound_squared));
    consume_value(to, DAT_TURBULENCE); // its only supported code is laminar flow
    if (!ucns3d_is_viscous(to.input))
        return;
    // UCNS3D's Reynolds number is on u alone, and Lockstep's on the whole speed.
    set_number(to, DAT_REYNOLDS, "flow.reynolds",
               consume_value(to, DAT_REYNOLDS) * (speed / value[DAT_U]));
    set_number(to, DAT_LENGTH, "flow.length", consume_value(to, DAT_LENGTH));
    set_number(to, DAT_PRANDTL, "flow.prandtl", consume_value(to, DAT_PRANDTL));
    set_number(to, DAT_PRESSURE, "flow.sutherland", compute_sutherland_ratio(to.input));
}

static void translate_choices(Translation to) {
    for (const Rule *rule = UCNS3D_RULES; rule < UCNS3D_RULES + UCNS3D_RULE_COUNT; rule++) {
        const Code *code = rule_code(rule, to.input);
        bool sets_key = rule_applies(rule, to.input) && code && code->value && code->value[0];
        if (sets_key)
            set_text(to, rule->setting, rule->key, code->value);
        if (sets_key || (rule->key && ucns3d_is_overridden(to.input, rule->key)))
            consume_value(to, rule->setting);
    }
}

static void translate_mood(Translation to) {
    const Ucns3dInput *input = to.input;
    to.usage->consumed_mood_file = true;
    bool relaxed = input->mood_mode > 0;
    double tolerance = relaxed ? input->mood_tolerances[0] : 0;
    set_from(to, "MOOD.DAT", 3, "scheme.reconstruction", "mood");
    set_number_from(to, "MOOD.DAT", 4, "scheme.tolerance",
                    tolerance == 0 ? LEAST_TOLERANCE : tolerance);
    set_number_from(to, "MOOD.DAT", 4, "scheme.range_tolerance",
                    relaxed ? input->mood_tolerances[1] : 0);
}

static void translate_weno(Translation to) {
    const double *value = to.input->value;
    bool central = consume_value(to, DAT_STENCIL_TYPE) == DAT_CENTRAL_WENO;
    set_text(to, DAT_SCHEME, "scheme.reconstruction",
             ucns3d_is_classic_weno(to.input)           ? "weno"
             : consume_value(to, DAT_WENO_WEIGHTS) == 1 ? "cwenoz"
                                                        : "cweno");
    // In classic WENO each sector weighs 1. Those of a triangle or tetrahedron are counted.
    double weight = consume_value(to, DAT_CENTRAL_WEIGHT);
    set_number(to, DAT_CENTRAL_WEIGHT, "scheme.central_weight",
               central ? 1 - 1 / weight : weight / (weight + value[DAT_DIMENSION] + 1));
}

static void translate_scheme(Translation to) {
    const Ucns3dInput *input = to.input;
    bool constant = ucns3d_order(input) == 1;
    consume_value(to, DAT_SCHEME);
    if (ucns3d_has_mood(input))
        translate_mood(to);
    else if (ucns3d_is_weno(input) && !constant)
        translate_weno(to);
    else
        set_text(to, DAT_SCHEME, "scheme.reconstruction",
                 input->value[DAT_SCHEME] == DAT_MUSCL && !constant ? "muscl" : "linear");
}

// They start at 0. In 3D UCNS3D brings in a fraction equal to the free stream's density.
static void translate_scalars(Translation to) {
    const double *value = to.input->value;
    double count = consume_value(to, DAT_SCALARS);
    if (ucns3d_is_overridden(to.input, "flow.scalars"))
        return;
    set_number(to, DAT_SCALARS, "flow.scalars", count);
    for (int scalar = 0; scalar < count && scalar < MAX_SCALARS; scalar++) {
        char *key = format_text("inflow.%s", scalar_name(scalar));
        set_text(to, DAT_SCALARS, key, value[DAT_DIMENSION] == 2 ? "1" : "density_ref");
        free(key);
    }
}

static bool is_at_rest(const Ucns3dInput *input) {
    return vector_length(ucns3d_velocity(input)) == 0;
}

static void translate_wall_temperature(Translation to) {
    const Ucns3dInput *input = to.input;
    to.usage->consumed_thermal_file = true;
    char *ratio = number_text(input->wall_temperature * ucns3d_gas_constant(input->value[DAT_U]) /
                              get_pressure_per_density(input));
    char *condition = format_text("wall temperature %s", ratio);
    set_from(to, "THERMAL.DAT", 2, "boundaries.every wall", condition);
    free(condition);
    free(ratio);
}

// Of two entries for one key, the later counts.
static void translate_boundaries(Translation to) {
    const Ucns3dInput *input = to.input;
    bool double_mach = ucns3d_is_double_mach(input);
    if (ucns3d_has_wall_temperature(input))
        translate_wall_temperature(to);
    if (consume_value(to, DAT_SUBSONIC) == 0 || double_mach) {
        set_text(to, DAT_SUBSONIC, "boundaries.every inflow", "supersonic-inflow");
        set_text(to, DAT_SUBSONIC, "boundaries.every outflow", "supersonic-outflow");
    }
    if (is_at_rest(input) || double_mach) { // Lockstep's free stream is then not the file's
        const char *outside = double_mach ? "shock" : "initial";
        set_text(to, DAT_U, "boundaries.every inflow", outside);
        set_text(to, DAT_U, "boundaries.every far-field", outside);
    }
    // In these two problems UCNS3D puts the exact state beyond a plane of symmetry.
    const NumberedFlow *flow = ucns3d_numbered_flow(input);
    if (double_mach || (flow && flow->number == DAT_FOUR_QUADRANTS))
        set_text(to, DAT_INITIAL_CONDITION, "boundaries.every symmetry",
                 double_mach ? "shock" : "initial");
}

static void translate_time(Translation to) {
    set_text(to, DAT_CFL, "time.step_rule", "ucns3d");
    set_number(to, DAT_STEPS, "time.steps", consume_value(to, DAT_STEPS));
    if (!ucns3d_is_steady(to.input)) {
        set_number(to, DAT_END_TIME, "time.end", consume_value(to, DAT_END_TIME));
        return;
    }
    set_text(to, DAT_TIME_SCHEME, "time.stepping", "local");
    // A threshold that is not positive is never reached.
    set_number(to, DAT_RESIDUAL, "time.residual", fmax(consume_value(to, DAT_RESIDUAL), 0));
}

static void translate_output(Translation to) {
    const double *value = to.input->value;
    set_number(to, DAT_WALL_CLOCK, "checkpoint.wall_limit", consume_value(to, DAT_WALL_CLOCK));
    if (consume_value(to, DAT_RESTART_INTERVAL) > 0)
        set_number(to, DAT_RESTART_INTERVAL, "checkpoint.seconds", value[DAT_RESTART_INTERVAL]);
    consume_value(to, DAT_PROFILE); // its supported codes differ in the output interval only
    if (ucns3d_has_timed_output(to.input))
        set_number(to, DAT_OUTPUT_INTERVAL, "output.fields_interval",
                   consume_value(to, DAT_OUTPUT_INTERVAL));
    if (consume_value(to, DAT_AVERAGING) >= 1)
        set_text(to, DAT_AVERAGING, "output.average_from_step", "0");
    consume_value(to, DAT_PROBES);
    const Key *probes = keys_find(CASE_KEYS, "output.probes");
    char *points = probes->type->format(probes, &to.input->probes);
    set_text(to, DAT_PROBES, probes->name, points);
    free(points);
}

static void require_of_mesh(Translation to, Case *settings, DatSetting setting,
                            MeshCondition condition, const char *cause) {
    char *origin = format_text("%s:%d", to.input->path, DAT_PLACES[setting].line);
    mesh_requirements_add(
        &settings->mesh_requirements, condition, origin,
        format_text("%s = %.15g, %s", DAT_PLACES[setting].name, consume_value(to, setting), cause));
    free(origin);
}

// A free stream at rest has no Mach number, so inflows hold the initial state in its place.
static bool initial_state_replaces_another(const Ucns3dInput *input) {
    if (!is_at_rest(input) || input->value[DAT_INITIAL_CONDITION] == DAT_FREE_STREAM)
        return false;
    for (size_t index = 0; index < input->overrides->count; index++)
        if (strcasecmp(input->overrides->entries[index].section, "boundaries") == 0)
            return false;
    const NumberedFlow *flow = ucns3d_numbered_flow(input);
    return !flow || flow->ambient[0] != input->value[DAT_DENSITY] ||
           flow->ambient[1] != input->value[DAT_PRESSURE];
}

static void translate_mesh(Translation to, Case *settings) {
    const Ucns3dInput *input = to.input;
    settings->mesh.has_ucns3d_zones = true;
    set_number(to, DAT_SCALE, "mesh.scale", 1 / consume_value(to, DAT_SCALE));
    bool is_2d = input->value[DAT_DIMENSION] == 2;
    require_of_mesh(to, settings, DAT_DIMENSION, is_2d ? MESH_IS_2D : MESH_IS_3D,
                    is_2d ? "but the mesh is 3D" : "but the mesh is 2D");
    bool is_periodic = consume_value(to, DAT_PERIODIC) != 0;
    set_text(to, DAT_PERIODIC, "mesh.periodic", is_periodic ? "xyz" : "none");
    if (!is_periodic && !ucns3d_is_overridden(input, "mesh.periodic_pairs"))
        require_of_mesh(to, settings, DAT_PERIODIC, MESH_HAS_PERIODIC_AXES,
                        "but the mesh has periodic faces");
    if (initial_state_replaces_another(input))
        require_of_mesh(to, settings, DAT_U, MESH_HAS_NO_INFLOW,
                        "and a free stream at rest that differs from the initial state is not "
                        "supported on inflow and far-field boundaries; or set their conditions, "
                        "as in 'boundaries.every far-field=initial'");
    if (ucns3d_is_overridden(input, "mesh.file"))
        return;
    const char *grid = ucns3d_grid(input, false);
    IniEntry place = {.origin = input->path, .folder = input->folder};
    Error error = {};
    if (grid)
        ini_file_add(to.entries, &place, "mesh", "file", grid);
    else
        ucns3d_fail_without_grid(input, &error);
    refusals_collect_error(&to.usage->refusals, &error);
}

// Woodward and Colella's: Mach 10 at 60 degrees to the wall, into density 1.4 and pressure 1.
static void translate_double_mach(Translation to) {
    static const char *const SETTINGS[][2] = {{"flow.initial", "moving-shock"},
                                              {"flow.density", "1.4"},
                                              {"flow.speed", "1"},
                                              {"flow.shock_mach", "10"},
                                              {"flow.shock_point", "0.16666666666666666 0 0"},
                                              {"flow.shock_normal", "1.7320508075688772 -1 0"}};
    for (size_t at = 0; at < COUNT_OF(SETTINGS); at++)
        set_text(to, DAT_INITIAL_CONDITION, SETTINGS[at][0], SETTINGS[at][1]);
    set_number(to, DAT_GAMMA, "flow.mach", sqrt(1.4 / to.input->value[DAT_GAMMA]));
}

// Returns the flow that holds unless an entry names another.
static const Flow *translate_initial_state(Translation to) {
    static const char *const KEYS[] = {"define.inside", "initial.density", "initial.velocity_x",
                                       "initial.velocity_y", "initial.pressure"};
    const Ucns3dInput *input = to.input;
    const NumberedFlow *flow = ucns3d_numbered_flow(input);
    consume_value(to, DAT_INITIAL_CONDITION);
    if (ucns3d_is_vortex(input))
        return input->value[DAT_SUBSONIC] == 1 ? &UCNS3D_SUBSONIC_VORTEX
                                               : &UCNS3D_SUPERSONIC_VORTEX;
    if (ucns3d_is_double_mach(input)) {
        translate_double_mach(to);
    } else if ((flow || is_at_rest(input)) && !ucns3d_is_overridden(input, "flow.initial")) {
        set_text(to, DAT_INITIAL_CONDITION, "flow.initial", "formula");
        set_text(to, DAT_U, "initial.velocity_z", "0");
        for (size_t at = 0; flow && at < COUNT_OF(KEYS); at++)
            set_text(to, DAT_INITIAL_CONDITION, KEYS[at], flow->formulas[at]);
    }
    return &FREE_STREAM;
}

bool ucns3d_translate(const char *path, const IniFile *overrides, IniFile *entries, Case *settings,
                      Error *error) {
    Ucns3dInput input;
    Ucns3dUsage usage = {};
    Translation to = {&input, entries, &usage};
    if (ucns3d_input_read(path, overrides, &input, error)) {
        ucns3d_check_values(&input, &usage);
        translate_mesh(to, settings);
        for (size_t at = 0; at < COUNT_OF(COPIED); at++)
            set_number(to, COPIED[at].setting, COPIED[at].key,
                       consume_value(to, COPIED[at].setting));
        translate_flow(to);
        translate_choices(to);
        translate_scheme(to);
        translate_scalars(to);
        translate_boundaries(to);
        translate_time(to);
        translate_output(to);
        settings->flow.initial = translate_initial_state(to);
        ucns3d_refuse_unconsumed(&input, &usage);
    }
    ucns3d_input_free(&input);
    return refusals_finish(&usage.refusals, error);
}
