// What each line of UCNS3D.DAT becomes, and what is refused.
#include <math.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/portable_math.h"
#include "solver/case/ucns3d_codes.h"
#include "solver/case/ucns3d_parts.h"
#include "verify/tests/ucns3d/support.h"

#define OVERRIDES(...) ((const char *const[]){__VA_ARGS__, nullptr})
static const char *const *const NO_OVERRIDES = (const char *const[]){nullptr};
static constexpr double ROUNDING = 1e-14;

static bool try_to_read(const char *const *overrides, Case *settings, Error *error) {
    int count = 0;
    while (overrides[count])
        count++;
    return case_read(FOLDER, count, overrides, settings, error);
}

static Case read_case(const char *const *overrides) {
    Case settings;
    Error error = {};
    if (!try_to_read(overrides, &settings, &error))
        fail_msg("%s", error.message);
    return settings;
}

static void expect_accepted(void) {
    Case settings = read_case(NO_OVERRIDES);
    case_free(&settings);
}

static void expect_refused(const char *text) {
    Case settings;
    Error error = {};
    try_to_read(NO_OVERRIDES, &settings, &error);
    case_free(&settings);
    if (!strstr(error.message, text))
        fail_msg("expected '%s' in '%s'", text, error.message);
    assert_int_equal(error.status, STATUS_BAD_INPUT);
}

static void expect_state(FlowState found, FlowState expected) {
    expect_near(found.density, expected.density, ROUNDING);
    expect_near(found.pressure, expected.pressure, ROUNDING);
    assert_true(vector_length(vector_subtract(found.velocity, expected.velocity)) < ROUNDING);
}

static void expect_initial_state(const char *const *overrides, Vector3 at, FlowState expected) {
    Case settings = read_case(overrides);
    expect_state(settings.flow.initial->state(&settings.flow, at, 0), expected);
    case_free(&settings);
}

static void each_setting_finds_its_key(void **) {
    WRITE_FOLDER({18, "2 3 4 0 10"});
    Case settings = read_case(NO_OVERRIDES);
    const FlowSettings *flow = &settings.flow;
    assert_string_equal(settings.mesh.file, FOLDER "/grid.msh");
    assert_true(settings.mesh.scale == 0.25 && settings.mesh.box.periodic[0]);
    assert_true(flow->equations == EQUATIONS_NAVIER_STOKES);
    assert_true(flow->gamma == 1.25 && flow->prandtl == 0.75 && flow->sutherland == 0.412158681);
    // The viscosity comes from u alone.
    expect_near(flow->density * flow->speed * flow->length / flow->reynolds, 2.0 * 3 * 3 / 500,
                ROUNDING);
    assert_true(settings.scheme.order == 3 && settings.scheme.central_weight == 0.875);
    assert_true(settings.scheme.reconstruction == RECONSTRUCTION_CWENOZ);
    assert_true(settings.time.cfl == 0.9 && settings.time.step_rule == STEP_RULE_UCNS3D);
    assert_true(settings.time.end == 7.5 && settings.time.steps == 2);
    assert_true(settings.time.stepping == STEPPING_GLOBAL && settings.time.residual == 0);
    case_free(&settings);

    WRITE_FOLDER({8, "2 4"}, {30, "1 1 5 1 2"}, {36, "5 0.9 1.9 30 1e-6"}, {39, "0 1 1"});
    settings = read_case(NO_OVERRIDES);
    assert_true(flow->equations == EQUATIONS_EULER && !settings.mesh.box.periodic[0]);
    assert_true(settings.scheme.reconstruction == RECONSTRUCTION_LINEAR);
    assert_true(settings.time.stepping == STEPPING_LOCAL && isinf(settings.time.end));
    expect_near(settings.time.residual, 1e-6, ROUNDING);
    case_free(&settings);
}

// `pairs` is keys and their values in turn.
static void expect_settings(const char *const *overrides, const char *const *pairs) {
    Case settings = read_case(overrides);
    json_t *found = case_to_json(&settings);
    for (; *pairs; pairs += 2)
        if (strcmp(record_text(found, pairs[0]), pairs[1]) != 0)
            fail_msg("%s is '%s', not '%s'", pairs[0], record_text(found, pairs[0]), pairs[1]);
    json_decref(found);
    case_free(&settings);
}

#define EXPECT_SETTINGS(...) expect_settings(NO_OVERRIDES, OVERRIDES(__VA_ARGS__))

static void each_code_finds_its_choice(void **) {
    const struct {
        DatLine line;
        const char *pairs[7];
    } cases[] = {
        {{30, "1 2 7 5 1"},
         {"scheme.reconstruction", "linear", "scheme.riemann", "rusanov", "scheme.order", "7"}},
        {{30, "2 3 2 7 1"},
         {"scheme.reconstruction", "muscl", "scheme.riemann", "roe", "scheme.limiter",
          "venkatakrishnan"}},
        {{30, "2 9 4 3 1"}, {"scheme.riemann", "hll", "scheme.limiter", "extended-bounds"}},
        {{30, "1 1 1 7 1"}, {"scheme.reconstruction", "linear", "scheme.gradients", "green-gauss"}},
        {{30, "3 1 2 7 1"}, {"scheme.reconstruction", "weno"}},
        {{33, "2 5 0 8"}, {"scheme.reconstruction", "cweno", "scheme.variables", "characteristic"}},
        {{33, "3 0 1 12"},
         {"scheme.reconstruction", "weno", "scheme.variables", "primitive", "scheme.central_weight",
          "0.75"}},
        {{36, "1 1 1 1 1"}, {"time.method", "forward-euler"}},
        {{36, "2 1 1 1 1"}, {"time.method", "ssp-rk2", "time.stepping", "global"}},
        {{36, "3 1 1 1 1"}, {"time.method", "ssp-rk3"}},
        {{36, "5 1 1 1 1"}, {"time.method", "ssp-rk2", "time.stepping", "local"}},
        {{42, "1 1"}, {"scheme.gradients", "green-gauss", "scheme.low_mach", "yes"}},
        {{11, "0 0 2"}, {"flow.scalars", "2", "inflow.scalar_2", "density_ref"}},
        {{39, "0 0 1"},
         {"boundaries.every inflow", "supersonic-inflow", "boundaries.every outflow",
          "supersonic-outflow"}},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        WRITE_FOLDER(cases[at].line);
        expect_settings(NO_OVERRIDES, cases[at].pairs);
    }
    WRITE_FOLDER({33, "2 5 1 8"});
    expect_settings(OVERRIDES("scheme.order=1"), OVERRIDES("scheme.variables", "conserved"));
    expect_settings(OVERRIDES("scheme.reconstruction=linear"),
                    OVERRIDES("scheme.variables", "conserved"));
}

static void choices_turn_back_into_their_codes(void **) {
    WRITE_FOLDER({11, "0 0 3"}, {30, "3 9 6 1 1"}, {33, "2 0 0 12"}, {36, "2 1 1 1 1"},
                 {42, "1 1"});
    Case settings = read_case(NO_OVERRIDES);
    Ucns3dInput input;
    assert_true(ucns3d_input_read(FOLDER, &(IniFile){}, &input, &(Error){}));
    double values[DAT_SETTINGS] = {[DAT_DIMENSION] = 3};
    ucns3d_encode_choices(&settings, values);
    const DatSetting choices[] = {DAT_EQUATIONS,      DAT_SCALARS,      DAT_SCHEME,
                                  DAT_RIEMANN_SOLVER, DAT_ORDER,        DAT_LIMITER,
                                  DAT_WENO_VARIABLES, DAT_STENCIL_TYPE, DAT_WENO_WEIGHTS,
                                  DAT_CENTRAL_WEIGHT, DAT_TIME_SCHEME,  DAT_GRADIENTS,
                                  DAT_LOW_MACH};
    for (size_t at = 0; at < COUNT_OF(choices); at++)
        expect_near(values[choices[at]], input.value[choices[at]], ROUNDING);
    ucns3d_input_free(&input);
    case_free(&settings);
}

static void side_files_find_their_keys(void **) {
    WRITE_FOLDER({18, "2 0.5 0 0 8"}, {30, "1 1 4 7 1"}, {36, "3 1 1 1 1"});
    write_file(FOLDER "/THERMAL.DAT", "1\t!model\r\n6\t!temperature\r\n");
    write_file(FOLDER "/MOOD.DAT", "!\n!\n2 !mode\n0.25\t0.5\t!first\n1 1\n");
    EXPECT_SETTINGS("boundaries.every wall", "wall temperature 1.5", "scheme.reconstruction",
                    "mood", "scheme.limiter", "venkatakrishnan", "scheme.tolerance", "0.25",
                    "scheme.range_tolerance", "0.5");
    edit_file(FOLDER "/MOOD.DAT", "2 !mode", "0");
    EXPECT_SETTINGS("scheme.tolerance", "1e-14", "scheme.range_tolerance", "0");
    WRITE_FOLDER({36, "3 1 1 1 1"});
    expect_refused("MOOD.DAT: MOOD on top of a limited scheme");
    edit_file(FOLDER "/MOOD.DAT", "0.25\t0.5", "0,25 0,5");
    expect_refused("MOOD.DAT:4: expected only two tolerances");
}

static void numbered_flows_start_as_in_ucns3d(void **) {
    const double layer = tanh(15 * (0.55 - 1) + 7.5) - tanh(15 * (0.55 - 1) - 7.5);
    const struct {
        const char *line;
        double x, y, density, u, v, pressure;
    } points[] = {{"2 4", 0, 0, 3, 0, 0, 7},
                  {"2 3", -1, 0, 1.7522, 166.34345, 0, 180219.75},
                  {"2 3", 1, 0, 1.1175, 0, 0, 95000},
                  {"2 25", 1.2, 1.3, 1, 0, 0, 1},
                  {"2 31", 1.3, 1.3, 0.125, 0, 0, 0.1},
                  {"2 30", -1, -1, 0.138, 1.206, 1.206, 0.029},
                  {"2 30", -1, 1, 0.5323, 1.206, 0, 0.3},
                  {"2 30", 1, 1, 1.5, 0, 0, 1.5},
                  {"2 65", 0.25, 0.55, 0.5 + 0.75 * layer, (layer - 1) / 2, 0.1, 1},
                  {"2 75", 2.1, 3.9, 1, 0, 0, 10},
                  {"2 75", 3, 4.1, 0.2, 0, 0, 1},
                  {"2 95", 0.75, 0.3, 2, -0.5, 0.01, 2.5},
                  {"2 95", 0.25, 0.8, 1, 0.5, -0.01, 2.5},
                  {"2 101", -4.5, 0, 3.8571, 2.6294, 0, 10.333},
                  {"2 101", 1, 0, 1 + 0.2 * sin(5), 0, 0, 1},
                  {"2 102", 0.74, 1, 8, 8.25 * sqrt(0.75), -4.125, 116.5},
                  {"2 102", 0.75, 1, 1.4, 0, 0, 1},
                  {"2 104", 0.16, 1, 8, 8.25, 0, 116.5},
                  {"2 104", 0.17, 1, 1.4, 0, 0, 1},
                  {"2 266", 0, 2, 0.41, 850, 0, 2e4},
                  {"2 266", 0, 0, 1.225, 0, 0, 1e5}};
    for (size_t at = 0; at < COUNT_OF(points); at++) {
        bool is_double_mach = strcmp(points[at].line, "2 102") == 0;
        WRITE_FOLDER({5, "2 0 0"}, {8, points[at].line},
                     {18, is_double_mach ? DOUBLE_MACH_INFLOW : "3 0 0 0 7"}, {24, "1.4 1 1 1"});
        expect_initial_state(NO_OVERRIDES, (Vector3){{points[at].x, points[at].y}},
                             (FlowState){.density = points[at].density,
                                         .velocity = {{points[at].u, points[at].v}},
                                         .pressure = points[at].pressure});
    }
    EXPECT_SETTINGS("boundaries.every far-field", "initial");
}

static void output_settings_find_their_keys(void **) {
    WRITE_FOLDER({5, "2 0 -1"}, {54, "1"}, {66, "2"}, {68, "1 2 3\n4.5d0 5 ||PROBE 2"});
    Case settings = read_case(NO_OVERRIDES);
    const OutputSettings *output = &settings.output;
    assert_true(settings.checkpoint.wall_limit == 3600 && settings.checkpoint.seconds == 600);
    assert_true(output->fields_interval == 60 && output->average_from_step == 0);
    const Vector3 points[] = {{{1, 2, 0}}, {{4.5, 5, 0}}};
    assert_int_equal(output->probes.count, COUNT_OF(points));
    assert_memory_equal(output->probes.points, points, sizeof points);
    case_free(&settings);
}

static void the_free_stream_is_turned_as_ucns3d_turns_it(void **) {
    const double along = sqrt(3);
    const struct {
        const char *dimension, *angle;
        Vector3 velocity;
    } turns[] = {
        {"3 0 0", "0 1 1 0", {{2, 0.5, 0.25}}},  {"2 0 0", "0 1 1 0", {{2, 0.5, 0}}},
        {"3 0 0", "30 1 1 0", {{along, 1, 0}}},  {"3 0 0", "-30 1 0 1", {{along, 0, -1}}},
        {"3 0 0", "390 1 1 1", {{along, 1, 1}}}, {"2 0 0", "30 1 1 1", {{along, 1, 0}}},
    };
    const Vector3 anywhere = {};
    for (size_t at = 0; at < COUNT_OF(turns); at++) {
        WRITE_FOLDER({5, turns[at].dimension}, {18, "3 2 0.5 0.25 7"}, {21, turns[at].angle});
        expect_initial_state(
            NO_OVERRIDES, anywhere,
            (FlowState){.density = 3, .velocity = turns[at].velocity, .pressure = 7});
    }
    WRITE_FOLDER({21, "30 1 1 0"}); // with a pressure of -1, which stands for density / gamma
    expect_initial_state(
        OVERRIDES("flow.incidence=90"), anywhere,
        (FlowState){.density = 2, .velocity = {{0, 0.5, 0}}, .pressure = 2 / 1.25});
}

static void the_vortices_are_measured_from_pi(void **) {
    const Vector3 at = {{0.3, 1.1, 2.9}};
    double x = at.at[0] - PI;
    double y = at.at[1] - PI;
    double z = at.at[2] - PI;
    Vector3 velocity = {{sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z), 0}};
    double ripple = (cos(2 * x) + cos(2 * y)) * (cos(2 * z) + 2) / 16;
    WRITE_FOLDER({8, "1 95"}, {39, "1 1 1"});
    expect_initial_state(NO_OVERRIDES, at,
                         (FlowState){.density = 1, .velocity = velocity, .pressure = 100 + ripple});
    double mean = 1 / (1.25 * 1.25 * 1.25);
    WRITE_FOLDER({8, "2 95"}, {18, "1 0 0 0 1"}, {39, "1 0 1"});
    expect_initial_state(
        NO_OVERRIDES, at,
        (FlowState){.density = 1 + ripple / mean, .velocity = velocity, .pressure = mean + ripple});
}

static void files_as_people_save_them(void **) {
    WRITE_FOLDER({0});
    Case plain = read_case(NO_OVERRIDES);
    write_folder("\r\n", (const DatLine[]){{1, "\xEF\xBB\xBF====="},
                                           {5, "\t3\t\t 0   0\t"},
                                           {18, "2.0D0, 5d-1 ,2*0.0,-1."},
                                           {24, "+1.25 .75 5E2 3 ! air, 20 C"},
                                           {42, "0 0 ! 1"},
                                           {66, "0\t||NUMBER OF PROBES"},
                                           {0}});
    edit_file(DAT, "\r\n| heading 67 |\r\n0.5 0.5 0.5\r\n", "");
    Case untidy = read_case(NO_OVERRIDES);
    json_t *expected = case_to_json(&plain);
    json_t *found = case_to_json(&untidy);
    assert_true(json_equal(expected, found));
    json_decref(expected);
    json_decref(found);
    case_free(&plain);
    case_free(&untidy);
}

static void mistakes_and_missing_features_name_their_line(void **) {
    const struct {
        DatLine line;
        const char *message;
    } cases[] = {
        {{20, "heading\n"}, ":21: the angle of attack should start this line"},
        {{20, "heading\n"}, "an extra line above"},
        {{24, "1.4 0.72 500"}, ":24: the reference length is missing"},
        {{24, "1.4 O.72 500 1"}, ":24: the Prandtl number must be a number, not 'O.72'"},
        {{24, "1,4 0,72 500 1"}, ":24: too many values"},
        {{24, "1.4 0.72 1e999 1"}, ":24: the Reynolds number must be a number"},
        {{24, "0.9 0.72 500 1"}, ":24: gamma = 0.9 must be above 1"},
        {{18, "1 1 0 0 0"}, ":18: pressure = 0 must be above 0"},
        {{18, "0 1 0 0 1"}, ":18: density = 0 must be above 0"},
        {{18, "1 1 0 0 1 0.3 7"}, ":18: too many values after the pressure"},
        {{42, "0 0 1"}, ":42: too many values after the low-Mach correction"},
        {{48, "1 0 60"}, ":48: number of steps = 0 must be above 0"},
        {{54, "-1"}, ":54: averaging = -1"},
        {{8, "1 7"}, ":8: initial condition = 7"},
        {{8, "1 2323"}, ":8: initial condition = 2323"},
        {{30, "3 8 3 1 1"}, ":30: Riemann solver = 8 (HLL-HLLC)"},
        {{30, "2 1 3 27 1"}, ":30: limiter = 27"},
        {{30, "2 1 1 1 1"}, ":30: spatial order = 1 is second order"},
        {{30, "3 1 3.5 1 1"}, ":30: the spatial order must be a whole number"},
        {{33, "1 5 1 1.0"}, ":33: central weight = 1 must be above 1"},
        {{39, "1 1 0"}, ":39: scaling factor = 0 must be above 0"},
        {{66, "2"}, ":69: expected the 3 coordinates of probe 2"},
        {{66, "-1"}, ":66: number of probes = -1"},
        {{5, "3 0 100"}, ":5: code profile = 100 (DG)"},
        {{8, "3 4"}, ":8: equations = 3 (linear advection)"},
        {{8, "1 103"}, ":8: initial condition = 103"},
        {{8, "2 30"}, ":8: initial condition = 30"},
        {{11, "1 0 0"}, ":11: turbulence model = 1"},
        {{11, "0 0 17"}, ":11: passive scalars = 17 is not supported; Lockstep has 0 to 16"},
        {{18, "1 0 1 0 1"}, ":18: u velocity = 0 must be above 0, since the viscosity"},
        {{30, "4 1 3 1 1"},
         ":30: scheme = 4 (hybrid WENO) is not supported; Lockstep has 1 (unlimited)"},
        {{30, "3 7 3 1 1"}, ":30: Riemann solver = 7 is not supported; Lockstep has 1 (HLLC)"},
        {{30, "3 4 3 1 1"}, ":30: Riemann solver = 4 (Roe-HLL)"},
        {{30, "3 1 9 1 1"}, ":30: spatial order = 9"},
        {{30, "2 1 3 5 1"}, ":30: limiter = 5 (van Albada)"},
        {{33, "4 5 1 100"}, ":33: reconstruction variables = 4"},
        {{33, "1 3 1 100"}, ":33: stencil type = 3"},
        {{36, "11 0.9 1 1 1"}, ":36: time scheme = 11 (dual time)"},
        {{42, "2 0"}, ":42: gradients = 2"},
        {{42, "0 2"}, ":42: low-Mach correction = 2"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        WRITE_FOLDER(cases[at].line);
        expect_refused(cases[at].message);
    }
    WRITE_FOLDER({5, "2 0 0"}, {8, "1 102"});
    expect_refused(":8: initial condition = 102");
    WRITE_FOLDER({0});
    edit_file(DAT, "| heading 26 |\n", "");
    expect_refused(":30: the scheme should start this line");
    expect_refused("a line is missing above");
    write_file(DAT, "1\n2\n3\n4\n3 0 0\n");
    expect_refused(":8: the file ends at line 5");
}

static void what_ucns3d_would_ignore_is_accepted(void **) {
    WRITE_FOLDER({8, "2 4"}, {18, "2 0.5 0 0 -1 0.3"}, {11, "0 1 0"}, {24, "1.4 0 0 0"},
                 {30, "1 1 3 7 1"}, {33, "2 0 0 0"}, {42, "1 0"});
    write_file(FOLDER "/THERMAL.DAT", "2\n");
    write_file(FOLDER "/MOOD.DAT", "%s", "");
    expect_accepted();
    WRITE_FOLDER({0});
    expect_refused("THERMAL.DAT:2: expected the walls' temperature");
}

static void an_override_replaces_a_refused_setting(void **) {
    WRITE_FOLDER({30, "2 1 9 1 1"}, {36, "10 15 1 1 1e-4"});
    Case settings = read_case(OVERRIDES("scheme.order=4", "scheme.reconstruction=cwenoz",
                                        "time.method=ssp-rk3", "time.cfl=1"));
    assert_true(settings.scheme.order == 4 && settings.time.cfl == 1);
    assert_true(settings.scheme.reconstruction == RECONSTRUCTION_CWENOZ);
    expect_near(settings.time.residual, 1e-4, ROUNDING);
    case_free(&settings);
}

static void the_grid_is_chosen_as_ucns3d_chooses_it(void **) {
    WRITE_FOLDER({0});
    assert_int_equal(rename(FOLDER "/grid.msh", FOLDER "/wing.msh"), 0);
    write_file(FOLDER "/body.cgns", "%s", "");
    expect_refused("--set mesh.file=" FOLDER "/NAME, where NAME is one of body.cgns, wing.msh");
    const char *const rising[] = {FOLDER "/grid.msh.gz", FOLDER "/grid.msh", FOLDER "/grid.ugrid",
                                  FOLDER "/GRID.cel"};
    for (size_t at = 0; at < COUNT_OF(rising); at++) {
        write_file(rising[at], "%s", "");
        Case settings = read_case(NO_OVERRIDES);
        assert_string_equal(settings.mesh.file, rising[at]);
        case_free(&settings);
    }
}

static void sutherland_ratio_follows_the_units(void **) {
    WRITE_FOLDER({18, "1.2 10 0 0 1e5"});
    Case settings = read_case(NO_OVERRIDES);
    double temperature = 1e5 / (1.2 * 287.052874);
    expect_near(settings.flow.sutherland, 110 / temperature, ROUNDING);
    case_free(&settings);
    WRITE_FOLDER({18, "1.2 9.9 0 0 1e5"});
    EXPECT_SETTINGS("flow.sutherland", "0.412158681");
}

static void muscl_takes_the_variables_of_line_33(void **) {
    WRITE_FOLDER({30, "2 1 2 1 1"}, {33, "3 0 0 1000"});
    EXPECT_SETTINGS("scheme.reconstruction", "muscl", "scheme.variables", "primitive");
    WRITE_FOLDER({30, "2 1 2 1 1"}, {33, "2 0 0 1000"});
    expect_refused(":33: reconstruction variables = 2 (characteristic) is invalid with MUSCL");
    expect_settings(OVERRIDES("scheme.variables=conserved"),
                    OVERRIDES("scheme.variables", "conserved"));
}

static void initial_conditions_with_their_own_inflow_are_refused(void **) {
    WRITE_FOLDER({8, "1 4440"});
    Case settings;
    Error error = {};
    assert_false(try_to_read(OVERRIDES("flow.initial=free-stream"), &settings, &error));
    assert_non_null(strstr(error.message, ":8: initial condition = 4440"));
    case_free(&settings);
    WRITE_FOLDER({5, "2 0 0"}, {8, "2 102"}, {18, "8 7.1447 -4.125 0 100"}, {24, "1.4 1 1 1"});
    expect_refused(":18: pressure = 100 must be 116.5");
}

static void only_harmless_files_are_accepted(void **) {
    const char *const harmless[] = {"README",     "box.geo",     "history.txt",    "FORCE.dat",
                                    "ENERGY.dat", "OUT_120.dat", "UCNS3D_old.DAT", "._UCNS3D.DAT"};
    const char *const refused[] = {"AXISSYMMETRIC.DAT", "REALGAS.DAT", "TRANSITION.DAT",
                                   "outlets.dat",       "RESTART.dat", "OUTLET_MACH.dat",
                                   "thermal.dat",       "UNKNOWN.DAT"};
    WRITE_FOLDER({0});
    for (size_t index = 0; index < COUNT_OF(harmless); index++)
        RUN(0, "env", "-C", FOLDER, "touch", harmless[index]);
    expect_accepted();
    for (size_t index = 0; index < COUNT_OF(refused); index++)
        RUN(0, "env", "-C", FOLDER, "touch", refused[index]);
    expect_refused("8 inputs are refused");
    for (size_t index = 0; index < COUNT_OF(refused); index++)
        expect_refused(refused[index]);
}

// The guard behind the translation: it must not depend on a list of what to refuse.
static void a_value_that_nothing_consumes_is_refused(void **) {
    WRITE_FOLDER({0});
    Ucns3dInput input;
    Error error = {};
    assert_true(ucns3d_input_read(FOLDER, &(IniFile){}, &input, &error));
    Ucns3dUsage usage = {};
    for (DatSetting setting = 0; setting < DAT_SETTINGS; setting++)
        usage.is_consumed[setting] = setting != DAT_LOW_MACH && setting != DAT_OUTPUT_FORMAT;
    ucns3d_refuse_unconsumed(&input, &usage);
    assert_false(refusals_finish(&usage.refusals, &error));
    assert_string_equal(error.message, FOLDER
                        "/UCNS3D.DAT:42: low-Mach correction = 0 is not applied by Lockstep");
    ucns3d_input_free(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_setting_finds_its_key),
        SCRATCH_TEST(each_code_finds_its_choice),
        SCRATCH_TEST(choices_turn_back_into_their_codes),
        SCRATCH_TEST(side_files_find_their_keys),
        SCRATCH_TEST(numbered_flows_start_as_in_ucns3d),
        SCRATCH_TEST(output_settings_find_their_keys),
        SCRATCH_TEST(the_free_stream_is_turned_as_ucns3d_turns_it),
        SCRATCH_TEST(the_vortices_are_measured_from_pi),
        SCRATCH_TEST(files_as_people_save_them),
        SCRATCH_TEST(mistakes_and_missing_features_name_their_line),
        SCRATCH_TEST(what_ucns3d_would_ignore_is_accepted),
        SCRATCH_TEST(an_override_replaces_a_refused_setting),
        SCRATCH_TEST(sutherland_ratio_follows_the_units),
        SCRATCH_TEST(muscl_takes_the_variables_of_line_33),
        SCRATCH_TEST(initial_conditions_with_their_own_inflow_are_refused),
        SCRATCH_TEST(only_harmless_files_are_accepted),
        SCRATCH_TEST(a_value_that_nothing_consumes_is_refused),
        SCRATCH_TEST(the_grid_is_chosen_as_ucns3d_chooses_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
