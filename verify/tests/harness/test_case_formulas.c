// Formulas in case files: what they give, and what is refused at which place.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"

#define HEAD "[time]\nsteps = 0\n[initial]\n"

static constexpr double X = 0.3;
static constexpr double Y = -1.7;
static constexpr double Z = 2.5;
static constexpr double T = 0.125;

static Case read_case(const char *override) {
    Case settings;
    Error error = {};
    case_read("case.ini", override ? 1 : 0, &override, &settings, &error);
    assert_string_equal(error.message, "");
    return settings;
}

static FlowState state_of(const Case *settings) {
    FlowState state;
    flow_states_at(&settings->flow, 1, &(Vector3){{X, Y, Z}}, T, &state);
    return state;
}

static double value_of(const char *formula) {
    write_file("case.ini", HEAD "velocity_x = %s\n", formula);
    Case settings = read_case(nullptr);
    double value = state_of(&settings).velocity.at[0];
    case_free(&settings);
    return value;
}

static void expect_refusal(const char *override, const char *message) {
    Case settings;
    Error error = {};
    case_read("case.ini", override ? 1 : 0, &override, &settings, &error);
    case_free(&settings);
    if (!strstr(error.message, message))
        fail_msg("expected '%s' in '%s'", message, error.message);
    assert_int_equal(error.status, STATUS_BAD_INPUT);
}

static void operators_bind_as_in_mathematics(void **) {
    const struct {
        const char *formula;
        double value;
    } cases[] = {{"1 + 2 * 3 - 4 / 8", 6.5},
                 {"x - y - z", X - Y - Z},
                 {"x / y * z", X / Y * Z},
                 {"-2^2", -4},
                 {"2^3^2", 512},
                 {"2**-2", 0.25},
                 {"y^2", Y * Y},
                 {"y^3", Y * Y * Y},
                 {"z^0.5", sqrt(Z)},
                 {"1 / 2", 0.5},
                 {".5e1 + 1. - +1E-1", 5.9},
                 {"2pi * t", 2 * M_PI * T},
                 {"X + Pi * GAMMA", X + M_PI * 1.4},
                 {"pressure_ref", 1 / (1.4 * 1.25 * 1.25)},
                 {"viscosity_ref", 1.0 / 1600},
                 {"(x < 1) + 2 * (x >= 0.3) + 4 * (x > 0.3) + 8 * (y <= x)", 11},
                 {"(x == 0.3) + 2 * (x != 0.3) + 4 * !x + 8 * !0", 9},
                 {"1 + 1 < 3", 1},
                 {"x > 1 && y > 1 || z", 1},
                 {"z || x && 0", 1},
                 {"x && 0", 0},
                 {"y > 0 && log(y) < 1", 0},
                 {"x > 1 ? 1 : x > 0 ? 2 : 3", 2},
                 {"y > 0 ? sqrt(y) : 7", 7},
                 {"if(y, 4, 5)", 4},
                 {"min(z, x, 1, y, 0)", Y},
                 {"max(x, z, y)", Z},
                 {"mod(-z, 2)", 1.5},
                 {"floor(y) + 10 * ceil(y) + 100 * sign(y) + abs(-z)", -109.5},
                 {"\" x + 1 \" ; why", X + 1}};
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        if (value_of(cases[at].formula) != cases[at].value)
            fail_msg("%s is %.17g", cases[at].formula, value_of(cases[at].formula));
    // Nothing but a choice hides a value that is not a number.
    const char *const undefined[] = {
        "log(y) < 1", "sqrt(y) ? 1 : 2", "min(1, sqrt(y))", "max(sqrt(y), 1)",
        "y^x",        "exp(asin(z))",    "sin(1e10 * x)",   "atan2(0, sqrt(y))"};
    for (size_t at = 0; at < COUNT_OF(undefined); at++)
        assert_true(isnan(value_of(undefined[at])));
}

static double turn(double x) {
    return atan2(x, -0.7);
}

static double power(double x) {
    return pow(x, x);
}

// More points than are evaluated at once. The slope is compared with central differences.
static void functions_and_their_slopes_match_the_c_library(void **) {
    enum { POINTS = 20001 };
    const struct {
        const char *formula;
        double (*function)(double);
        double from, to;
    } cases[] = {{"sin(x)", sin, -50, 50},
                 {"cos(x)", cos, -50, 50},
                 {"tan(x)", tan, -1.5, 1.5},
                 {"asin(x)", asin, -0.99, 0.99},
                 {"acos(x)", acos, -0.99, 0.99},
                 {"atan(x)", atan, -30, 30},
                 {"atan2(x, -0.7)", turn, -9, -0.01},
                 {"sinh(x)", sinh, -5, 5},
                 {"cosh(x)", cosh, -5, 5},
                 {"tanh(x)", tanh, -25, 25},
                 {"erf(x)", erf, -7, 7},
                 {"exp(x)", exp, -30, 30},
                 {"log(x)", log, 0.01, 90},
                 {"sqrt(x)", sqrt, 0.01, 9},
                 {"pow(x, x)", power, 0.01, 3},
                 {"x < 0 ? -x : max(x * x / abs(x), min(x, 0), mod(x, 0.5))", fabs, -2.00001, 2.1}};
    Vector3 *points = NEW(Vector3, POINTS);
    FlowState *states = NEW(FlowState, POINTS);
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        write_file("case.ini", HEAD "density = %s\npressure = diff(density, x)\n",
                   cases[at].formula);
        for (int i = 0; i < POINTS; i++)
            points[i].at[0] = cases[at].from + (cases[at].to - cases[at].from) * i / (POINTS - 1);
        Case settings = read_case(nullptr);
        flow_states_at(&settings.flow, POINTS, points, 0, states);
        case_free(&settings);
        double (*function)(double) = cases[at].function;
        for (int i = 0; i < POINTS; i++) {
            double x = points[i].at[0];
            double slope = (function(x + 1e-6) - function(x - 1e-6)) / 2e-6;
            if (!(fabs(states[i].density - function(x)) <= 2e-15 * fabs(function(x))) ||
                !(fabs(states[i].pressure - slope) <= 1e-7 * (1 + fabs(slope))))
                fail_msg("%s at %.17g is %.17g, with slope %.17g", cases[at].formula, x,
                         states[i].density, states[i].pressure);
        }
    }
    free(states);
    free(points);
    assert_true(fabs(value_of("diff(diff(x^3 * y * t, x), t) + diff(x, z)") - 3 * X * X * Y) <
                1e-15);
    assert_true(fabs(value_of("y^(z + 0.5)") - Y * Y * Y) < 1e-14);
}

static void names_may_come_in_any_order(void **) {
    write_file("case.ini",
               HEAD "pressure = Density * twice\nDensity = 2 + x\nscalar_3 = pressure\n"
                    "[source]\nenergy = mass * y\n[define]\ntwice = 2 * mass\nmass = 3\n");
    Case settings = read_case("define.mass=4");
    FlowState found = state_of(&settings);
    assert_int_equal(settings.flow.scalars, 3);
    assert_true(found.pressure == (2 + X) * 8 && found.fractions[2] == found.pressure);
    assert_true(found.velocity.at[1] == 0 && found.fractions[0] == 0);
    Gains gains;
    flow_gains_at(&settings.flow, 1, &(Vector3){{X, Y, Z}}, &gains);
    assert_true(gains.of[0] == 0 && gains.of[4] == 4 * Y);
    json_t *record = case_deciding_settings(&settings);
    assert_string_equal(record_text(record, "flow.initial"), "formula");
    assert_string_equal(record_text(record, "initial.density"), "2 + x");
    assert_string_equal(record_text(record, "define.mass"), "4");
    json_decref(record);
    case_free(&settings);

    settings = read_case("source.energy=none");
    assert_false(flow_has_sources(&settings.flow));
    case_free(&settings);
    write_file("case.ini", HEAD "scalar_1 = z\n[flow]\ninitial = free-stream\ndensity = 5\n");
    settings = read_case(nullptr);
    assert_true(state_of(&settings).density == 5 && state_of(&settings).fractions[0] == Z);
    case_free(&settings);
}

// Release with free().
static char *repeated(const char *text, size_t count, const char *last) {
    char *all = NEW(char, strlen(text) * count + strlen(last) + 1);
    char *end = all;
    for (size_t at = 0; at < count; at++)
        end = stpcpy(end, text);
    memcpy(end, last, strlen(last) + 1);
    return all;
}

static void formulas_may_be_long(void **) {
    assert_true(value_of("\\\r\n  1 + \\  ; one\r\n\r\n  # and\r\n\t2 * \\\r\n z") == 6);
    char *sum = repeated("z + ", 15000, "1");
    assert_true(value_of(sum) == 15000 * Z + 1);
    free(sum);
    const struct {
        const char *text;
        size_t count;
        const char *message;
    } limits[] = {{"z + ", 17000, ":4: the line is too long"},
                  {"z + \\\n", 11000, "the limit is 10000 lines"},
                  {"z+", 17000, "may hold 16384 different operations"},
                  {"(", 30000, ":4:212: initial.density: brackets and names nest more than 200"},
                  {"-", 30000, "nest more than 200"},
                  {"x^", 30000, "nest more than 200"},
                  {"x ? 1 : ", 3000, "nest more than 200"}};
    for (size_t at = 0; at < COUNT_OF(limits); at++) {
        char *formula = repeated(limits[at].text, limits[at].count, "1");
        write_file("case.ini", HEAD "density = %s\n", formula);
        free(formula);
        expect_refusal(nullptr, limits[at].message);
    }
}

static void mistakes_name_their_line_and_column(void **) {
    static const char *const MISTAKES[][2] = {
        {"density = 1 + gama",
         "case.ini:4:15: initial.density: unknown name 'gama'; did you mean 'gamma'?"},
        {"  density = '1 + sine(x)'",
         ":4:18: initial.density: unknown function 'sine'; did you mean 'sin'?"},
        {"density = 1 + \\\n; note\n    2 * * x",
         ":6:9: initial.density: expected a number, a name or '(', not '*'"},
        {"density = 1 +\n  2", ":5: expected KEY = VALUE, a [section] or a comment; to continue"},
        {"density = 1 + \\\n", ":4: this line ends in \\, but no line continues it"},
        {"density = 1 +", ":4:14: initial.density: the formula ends where"},
        {"density =", "the formula ends where"},
        {"density = 2 * (1 + (x)", ":4:15: initial.density: this bracket is not closed"},
        {"density = x)", ":4:12: initial.density: this bracket was never opened"},
        {"density = 2x", "not 'x'; write a product with *"},
        {"density = x > 1 and y > 1", "join conditions with &&"},
        {"density = 1.0d-3", "write an exponent with e"},
        {"density = 1 / 2pi", "a division by this is ambiguous"},
        {"density = 2pi^2", "a power of this is ambiguous"},
        {"density = 0,5", "write decimals with a point"},
        {"density = x = 1 ? 1 : 2", "compare with =="},
        {"density = 1 \xE2\x88\x92 x", ":4:13: initial.density: this character is not ASCII"},
        {"density = 0 < x < 1", ":4:17: initial.density: comparisons do not chain"},
        {"density = x ? 1", "the ':' of a ? b : c"},
        {"density = sin x", "a function needs brackets"},
        {"density = sin(x, y)", "sin takes 1 argument, not 2"},
        {"density = min(x)", "min takes 2 arguments or more, not 1"},
        {"density = diff(x, 2)", "diff's second argument is x, y, z or t"},
        {"density = 1e999", "this number is too large"},
        {"density = a\n[define]\na = 1 + density", ":6:9: define.a: 'density' depends on itself"},
        {"[define]\nunused = (", ":5:11: define.unused: "},
        {"[define]\nT = 300", ":5: 't' has a meaning already, in any letter case"},
        {"[define]\nf(x) = x", ":5: 'f(x)' cannot be defined"},
        {"[define]\nsin = x", ":5: 'sin' cannot be defined"},
        {"density = 1 + t\n[source]\nmass = density", ":6: source.mass depends on t"},
        {"densty = 1", ":4: unknown key 'initial.densty'; did you mean 'initial.density'?"},
        {"scalar_N = 1", "scalar_1 to scalar_16"},
        {"scalar_17 = 1", ":4: there is no initial.scalar_17"},
        {"scalar_2 = 1\n[flow]\nscalars = 1", ":4: there is no scalar_2: flow.scalars is 1"},
        {"density = 1\n[flow]\ninitial = sod",
         ":4: initial.density has no use while flow.initial is sod"},
        {"[flow]\ninitial = formula", ":5: flow.initial = formula needs a section [initial]"},
        {"[source]\nmass = 1\n[flow]\ninitial = manufactured-3d",
         ":7: flow.initial = manufactured-3d has"},
        {"exact = yes", ":4: initial.exact is for flow.initial = formula"},
    };
    for (size_t at = 0; at < COUNT_OF(MISTAKES); at++) {
        write_file("case.ini", HEAD "%s\n", MISTAKES[at][0]);
        expect_refusal(nullptr, MISTAKES[at][1]);
    }
    write_file("case.ini", HEAD);
    expect_refusal("initial.density=1 + w",
                   "--set initial.density=1 + w, at character 5 of the value: ");
}

#define SMALL "[mesh]\ndivisions = 4 4 4\nsize = 1 1 1\n[scheme]\norder = 3\n" HEAD

// The last two are fine at every centroid, and the last has a positive mean in every cell.
static void a_state_that_cannot_be_is_bad_input(void **) {
    static const char *const MISTAKES[][2] = {
        {"scalar_1 = 1 / (x > 0.75)",
         "case.ini:9:12: initial.scalar_1 is inf at (0.125, 0.125, 0.125)"},
        {"[inflow]\nscalar_1 = log(-x)\n[mesh]\nperiodic = yz\n[boundaries]\nxmin = inflow\nxmax = "
         "outflow",
         ":10:12: inflow.scalar_1 is not a number at ("},
        {"velocity_x = 1e200", "overflows in cell 0"},
        {"[source]\nenergy = sqrt(0.9 - z)", ":10:10: source.energy is not a number at ("},
        {"pressure = x > 0.9 ? -0.01 : 1", ":9:12: initial.pressure is -0.01 at (0.9"},
    };
    for (size_t at = 0; at < COUNT_OF(MISTAKES); at++) {
        write_file("case.ini", SMALL "%s\n", MISTAKES[at][0]);
        RUN(2, LOCKSTEP, "run", "case.ini", "--ranks", at + 1 < COUNT_OF(MISTAKES) ? "1" : "2");
        expect_message(MISTAKES[at][1]);
    }
}

static double density_error(const char *folder) {
    json_t *run = record_read(folder, &RUN_RECORD, &(Error){});
    double error = NAN;
    assert_int_equal(json_unpack(run, "{s{s{sF}}}", "errors", "density", "l2", &error), 0);
    json_decref(run);
    return error;
}

// Without its source the pattern drifts away.
static void a_source_holds_a_manufactured_flow_steady(void **) {
    write_file(
        "case.ini",
        "[mesh]\ndivisions = 16 4 4\n[flow]\nequations = euler\n[time]\nend = 0.5\n"
        "[scheme]\nreconstruction = linear\n[define]\non = 1\nslope = on * diff(density, x)\n"
        "[initial]\nexact = yes\ndensity = 2 + sin(x)\nvelocity_x = 2\npressure = 1\n"
        "[source]\nmass = 2 * slope\nmomentum_x = 4 * slope\nenergy = 4 * slope\n");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "with");
    RUN(0, LOCKSTEP, "run", "case.ini", "--out", "without", "--set", "define.on=0");
    assert_true(density_error("with") < 0.005);
    assert_true(density_error("without") > 0.5);
}

static void a_study_sweeps_formulas_with_equal_bits(void **) {
    write_file("study.ini",
               "[a]\ncase = kelvin-helmholtz\nmesh.divisions = 8 8 1\ntime.steps = 2\n"
               "scheme.order = 3\ndefine.thickness = 0.1, min(0.2, 1 + x)\nthreads = 1, 2\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    assert_int_equal(count_in_file("out/study.json", "\"title\""), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(operators_bind_as_in_mathematics),
        SCRATCH_TEST(functions_and_their_slopes_match_the_c_library),
        SCRATCH_TEST(names_may_come_in_any_order),
        SCRATCH_TEST(formulas_may_be_long),
        SCRATCH_TEST(mistakes_name_their_line_and_column),
        SCRATCH_TEST(a_state_that_cannot_be_is_bad_input),
        SCRATCH_TEST(a_source_holds_a_manufactured_flow_steady),
        SCRATCH_TEST(a_study_sweeps_formulas_with_equal_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
