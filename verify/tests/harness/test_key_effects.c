// A key of a case file takes effect or is refused, and a mesh file gets no default of the box.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/case/case.h"
#include "solver/case/flow.h"

#define EULER "[flow]\nequations = euler\n"
#define INCOMPRESSIBLE "[flow]\nequations = incompressible\n"
#define RUN_CASE(code, ...) RUN(code, LOCKSTEP, "run", "case.ini", __VA_ARGS__)

// `text` starts at line 3 of the case file.
static Error read_case_text(const char *text, const char *override) {
    write_file("case.ini", "[time]\nsteps = 1\n%s\n", text);
    Case settings;
    Error error = {};
    case_read("case.ini", override ? 1 : 0, &override, &settings, &error);
    case_free(&settings);
    return error;
}

static void keys_without_effect_are_refused(void **) {
    static const char *const CASES[][2] = {
        {EULER "reynolds = 100", ":5: flow.reynolds has no effect"},
        {EULER "prandtl = 1", ":5: flow.prandtl"},
        {EULER "length = 2", ":5: flow.length"},
        {EULER "viscosity = constant", ":5: flow.viscosity"},
        {EULER "[boundaries]\nxmin = wall temperature 2", ":6: boundaries.xmin"},
        {"[flow]\nviscosity = constant\nsutherland = 1", ":5: flow.sutherland"},
        {"[flow]\nschmidt = 2", ":4: flow.schmidt"},
        {"[flow]\nshock_mach = 2", ":4: flow.shock_mach"},
        {"[flow]\nincidence = 5", ":4: flow.incidence"},
        {"[forces]\narea = 2", ":4: forces.area"},
        {"[inflow]\nscalar_1 = 1", ":4: inflow.scalar_1"},
        {"[mesh]\nscale = 2", ":4: mesh.scale"},
        {"[mesh]\nperiodic_pairs = xmin xmax", ":4: mesh.periodic_pairs"},
        {"[mesh]\nseed = 2", ":4: mesh.seed"},
        {"[mesh]\nfile = case.ini\njitter = 0.1", ":5: mesh.jitter is for the generated box"},
        {"[mesh]\nshape = quad\n[initial]\nvelocity_z = 1", ":6: initial.velocity_z"},
        {"[mesh]\nshape = quad\n[source]\nmomentum_z = 1", ":6: source.momentum_z"},
        {"[mesh]\nshape = quad\n[flow]\ninitial = manufactured-3d", ":6: flow.initial"},
        {"[mesh]\nshape = quad\n[flow]\ninitial = moving-shock\nshock_normal = 1 0 1",
         ":7: flow.shock_normal"},
        {"[mesh]\nshape = quad\n[boundaries]\nxmin = wall velocity 0 0 1", ":6: boundaries.xmin"},
        {"[scheme]\norder = 2\ncentral_weight = 0.5", ":5: scheme.central_weight"},
        {"[scheme]\ntolerance = 0.5", ":4: scheme.tolerance"},
        {"[scheme]\nrange_tolerance = 0.5", ":4: scheme.range_tolerance"},
        {"stepping = local\nend = 1", ":4: time.end"},
        {"[output]\nline_end = 1 1 1", ":4: output.line_end"},
        {INCOMPRESSIBLE "[coupled]\nintensity = 0.1", ":6: coupled.intensity"},
        {INCOMPRESSIBLE "reynolds = 10\nkinematic_viscosity = 1", ":5: flow.reynolds"},
        {EULER "reynolds = 100\nprandtl = 1", "2 inputs are refused"},
        {"[initial]\nscalar_17 = 1", ":4: there is no initial.scalar_17: the limit is 16"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        Error error = read_case_text(CASES[index][0], nullptr);
        if (error.status != STATUS_BAD_INPUT || !strstr(error.message, CASES[index][1]))
            fail_msg("expected '%s' in '%s'", CASES[index][1], error.message);
    }
    assert_non_null(strstr(read_case_text(EULER, "flow.reynolds=5").message, "flow.reynolds"));
}

static void an_override_may_disable_a_key_of_the_file(void **) {
    static const char *const CASES[][2] = {
        {"[flow]\nreynolds = 100", "flow.equations=euler"},
        {"[scheme]\ncentral_weight = 0.5", "scheme.order=2"},
        {"[initial]\nvelocity_z = 1", "mesh.shape=quad"},
        {"[mesh]\njitter = 0.1", "mesh.file=case.ini"},
        {"end = 1", "time.stepping=local"},
        {EULER "reynolds = 100\n[initial]\nvelocity_x = 1 / Reynolds", nullptr},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++)
        assert_string_equal(read_case_text(CASES[index][0], CASES[index][1]).message, "");
}

static void built_in_flows_follow_the_free_stream(void **) {
    static const char *const NAMES[] = {"taylor-green", "uniform", "density-wave",
                                        "isentropic-vortex"};
    const Vector3 position = {{3, 2.9, 0.4}};
    size_t checked_count = 0;
    for (size_t flow = 0; flow < FLOW_COUNT; flow++) {
        for (size_t index = 0; index < COUNT_OF(NAMES); index++) {
            if (strcmp(FLOWS[flow]->name, NAMES[index]) != 0)
                continue;
            FlowSettings settings = {.gamma = 1.4, .mach = 0.5, .density = 1, .speed = 1};
            FlowState unit = FLOWS[flow]->state(&settings, position, 0.5);
            settings.density = 2;
            settings.speed = 4;
            FlowState scaled = FLOWS[flow]->state(&settings, position, 0.125);
            assert_true(scaled.density == 2 * unit.density);
            assert_true(scaled.velocity.at[0] == 4 * unit.velocity.at[0]);
            assert_true(scaled.pressure == 32 * unit.pressure);
            checked_count++;
        }
    }
    assert_int_equal(checked_count, COUNT_OF(NAMES));
}

static double run_density_wave(const char *divisions, const char *directory) {
    RUN(0, LOCKSTEP, "run", "density-wave", "--set", "mesh.shape=quad", "--set", divisions, "--out",
        directory);
    json_t *run = record_read(directory, &RUN_RECORD, &(Error){});
    const json_t *errors = json_object_get(json_object_get(run, "errors"), "density");
    double error = record_number(errors, "l1");
    json_decref(run);
    return error;
}

static void the_density_wave_converges_in_2d(void **) {
    double coarse = run_density_wave("mesh.divisions=12 12 1", "coarse");
    double fine = run_density_wave("mesh.divisions=24 24 1", "fine");
    assert_true(fine > 1e-9 && log2(coarse / fine) > 3);
}

static void a_mesh_file_has_no_default_of_the_box(void **) {
    write_file("bare.su2", "NDIME= 2\nNPOIN= 6\n0 0\n1 0\n2 0\n0 1\n1 1\n2 1\n"
                           "NELEM= 2\n9 0 1 4 3\n9 1 2 5 4\nNMARK= 0\n");
    write_file("case.ini", "[mesh]\nfile = bare.su2\n[scheme]\norder = 1\n[time]\nsteps = 1\n");
    RUN_CASE(2, "--out", "refused");
    expect_in_file("stderr", "no condition: unnamed");
    expect_in_file("stderr", "set mesh.periodic");
    RUN_CASE(0, "--out", "closed", "--set", "boundaries.unnamed=far-field");
    expect_in_file("closed/run.json", "\"flow.initial\": \"free-stream\"");
    RUN_CASE(0, "--out", "periodic", "--set", "mesh.periodic=xy");
    RUN_CASE(2, "--out", "flat", "--set", "mesh.periodic=xy", "--set", "initial.velocity_z=1");
    expect_in_file("stderr", "initial.velocity_z has no effect on a 2D mesh");

    edit_file("bare.su2", "NMARK= 0\n", "NMARK= 1\nMARKER_TAG= left\nMARKER_ELEMS= 1\n3 0 3\n");
    RUN_CASE(2, "--out", "named", "--set", "mesh.periodic=xy");
    expect_in_file("stderr", "mesh.periodic differs from the periodic axes of the mesh file");
}

static void convert_applies_or_refuses_periodic_axes(void **) {
    RUN(0, LOCKSTEP, "mesh", "make", "named.msh", "--set", "mesh.cells=27", "--set",
        "mesh.periodic=x");
    RUN(2, LOCKSTEP, "mesh", "convert", "named.msh", "out.h5", "--set", "mesh.periodic=xy");
    expect_in_file("stderr", "named.msh: mesh.periodic differs from the periodic axes");
    RUN(1, "test", "-e", "out.h5");
    RUN(0, LOCKSTEP, "mesh", "convert", "named.msh", "out.h5", "--set", "mesh.periodic=x");
    RUN(2, LOCKSTEP, "mesh", "convert", "out.h5", "copy.h5", "--set", "mesh.periodic=none");
    RUN(0, LOCKSTEP, "mesh", "convert", "out.h5", "copy.h5");
    RUN(0, LOCKSTEP, "mesh", "convert", "named.msh", "joined.h5", "--set", "mesh.periodic=xy",
        "--set", "mesh.periodic_pairs=ymin ymax");
}

#define FAR_FIELD_SIDES "[boundaries]\nymin = far-field\nymax = far-field\n"

static void errors_are_reported_only_against_a_solution_of_the_case(void **) {
    // The flow, further lines of the case after [mesh], and the cause if there are no errors.
    static const char *const CASES[][3] = {
        {"density-wave", "size = 1 1 1", "does not repeat with the periods"},
        {"density-wave", "size = 12.566371 6.283185 6.283185", nullptr},
        {"density-wave", "[time]\nstepping = local", "has no physical time"},
        {"manufactured-2d", "size = 6.283185 5 1", "does not repeat with the periods"},
        {"manufactured-2d", "size = 6.283185 6.283185 1\n[time]\nstepping = local", nullptr},
        {"uniform", "size = 1 2 3", nullptr},
        {"uniform", "periodic = xz\n" FAR_FIELD_SIDES, "does not satisfy the boundary conditions"},
        {"uniform", "periodic = xz\n" FAR_FIELD_SIDES "[flow]\ndirection = 6 3 2", nullptr},
        {"isentropic-vortex", "periodic = xy\n[boundaries]\nzmin = symmetry\nzmax = symmetry",
         nullptr},
        {"isentropic-vortex", "periodic = xz\n[boundaries]\nymin = symmetry\nymax = symmetry",
         "does not satisfy the boundary conditions"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        write_file("case.ini",
                   EULER "initial = %s\n[scheme]\norder = 1\n[time]\nsteps = 1\n"
                         "[mesh]\ndivisions = 4 4 4\n%s\n",
                   CASES[index][0], CASES[index][1]);
        RUN_CASE(0, "--out", "out", "--force");
        if (CASES[index][2]) {
            expect_in_file("stdout", CASES[index][2]);
            expect_not_in_file("out/run.json", "\"errors\"");
        } else {
            expect_in_file("out/run.json", "\"errors\"");
        }
    }
    RUN(0, LOCKSTEP, "run", "density-wave", "--set", "mesh.divisions=4 4 4", "--set",
        "scheme.order=1", "--set", "initial.scalar_1=sin(x)", "--out", "scalar");
    json_t *run = record_read("scalar", &RUN_RECORD, &(Error){});
    assert_non_null(json_object_get(json_object_get(run, "errors"), "energy"));
    assert_null(json_object_get(json_object_get(run, "errors"), "scalar_1"));
    json_decref(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(keys_without_effect_are_refused),
        SCRATCH_TEST(an_override_may_disable_a_key_of_the_file),
        SCRATCH_TEST(built_in_flows_follow_the_free_stream),
        SCRATCH_TEST(the_density_wave_converges_in_2d),
        SCRATCH_TEST(a_mesh_file_has_no_default_of_the_box),
        SCRATCH_TEST(convert_applies_or_refuses_periodic_axes),
        SCRATCH_TEST(errors_are_reported_only_against_a_solution_of_the_case),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
