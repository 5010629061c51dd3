// Residuals, forces, probes and fields: against known answers, and the same on any partition.
#include "verify/tests/harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "verify/system/files.h"

// Isolated, so that no setting of the environment switches its assertions off.
#define CHECK_FIELDS(...) RUN(0, VTK_PYTHON, "-I", FIELD_CHECKER, __VA_ARGS__)
#define RUN_CASE(...) RUN(0, LOCKSTEP, "run", "case.ini", __VA_ARGS__)

static const char *after(const char *text, char separator, size_t count) {
    for (; count > 0 && *text; text++)
        count -= *text == separator;
    return text;
}

// Rows count from 1, below the header.
static double table_entry(const char *path, size_t row, const char *column) {
    char *text = file_read(".", path);
    assert_non_null(text);
    const char *entry = after(text, '\n', row);
    const char *name = text;
    for (; strcspn(name, ",\n") != strlen(column) || strstr(name, column) != name;
         name = after(name, ',', 1)) {
        assert_true(*name);
        entry = after(entry, ',', 1);
    }
    assert_true(*entry);
    double value = strtod(entry, nullptr);
    free(text);
    return value;
}

static size_t row_count(const char *path) {
    return count_in_file(path, "\n") - 1;
}

static void expect_entry(const char *path, size_t row, const char *column, double expected,
                         double tolerance) {
    double found = table_entry(path, row, column);
    if (!(fabs(found - expected) <= tolerance))
        fail_msg("%s, row %zu: %s is %.10g, not %.10g", path, row, column, found, expected);
}

static void expect_same_files(const char *first, const char *second) {
    RUN(0, "diff", "-r", "-x", "*.json", "-x", "*.log", "-x", ".lockstep-manifest", first, second);
}

// Gas at rest at pressure 1 on a floor of 0.25 x 2. The free stream has pressure 1/1.4.
static void pressure_gives_forces_and_moments(void **) {
    write_file("case.ini",
               "[mesh]\ndivisions = 3 4 4\nsize = 0.25 2 1\nperiodic = xy\n[scheme]\norder = 3\n"
               "[flow]\ninitial = sod\nequations = euler\nmach = 2\nspeed = 2\nincidence = 30\n"
               "[boundaries]\nzmin = slip-wall\nzmax = symmetry\n[time]\nsteps = 0\n"
               "[forces]\narea = 5\nlength = 4\ncentre = 1 3 7\n");
    RUN_CASE("--out", "out");
    const double cp = (1 - 1 / 1.4) / 2;
    const double force = -cp * 0.5 / 5;
    const char *history = "out/history.csv";
    expect_entry(history, 1, "force_x", 0, 1e-14);
    expect_entry(history, 1, "force_z", force, 1e-14);
    expect_entry(history, 1, "lift", force * sqrt(0.75), 1e-14);
    expect_entry(history, 1, "drag", force * 0.5, 1e-14);
    expect_entry(history, 1, "moment_x", (1 - 3) * force / 4, 1e-14);
    expect_entry(history, 1, "moment_y", -(0.125 - 1) * force / 4, 1e-14);
    assert_int_equal(row_count("out/surface.csv"), 24);
    expect_entry("out/surface.csv", 1, "normal_z", -1, 1e-14);
    expect_entry("out/surface.csv", 1, "cp", cp, 1e-14);
    expect_entry("out/surface.csv", 24, "cp", cp, 1e-14); // on the plane of symmetry
}

// Couette flow, whose skin friction is 2 / Re.
static void a_steady_run_stops_at_its_residual(void **) {
    write_file("case.ini",
               "[mesh]\ndivisions = 3 6 3\nsize = 0.5 1 0.5\nperiodic = xz\n[scheme]\norder = 3\n"
               "[flow]\ninitial = free-stream\nmach = 0.3\nreynolds = 10\n"
               "[boundaries]\nymin = wall temperature 1\nymax = wall temperature 1 velocity 1 0 0\n"
               "[time]\nsteps = 5000\nstepping = local\nresidual = 1e-4\n");
    RUN_CASE("--out", "out");
    expect_in_file("out/run.json", "\"stop_reason\": \"residual\"");
    size_t rows = row_count("out/history.csv");
    expect_entry("out/history.csv", rows, "moment_z", 0.2 * 0.25, 0.001);
    expect_entry("out/surface.csv", 1, "cf_x", 0.2, 0.004);
    expect_entry("out/surface.csv", 18, "cf_x", -0.2, 0.004);
}

static void the_residual_limit_ignores_the_rows(void **) {
    enum { WINDOW_STEPS = 10 };
    static const char *const EQUATIONS[] = {"mass", "momentum", "energy"};
    write_file("case.ini", "[mesh]\ncells = 125\n[scheme]\norder = 3\n[flow]\nreynolds = 1\n"
                           "[time]\nsteps = 500\nresidual = 0.5\n");
    RUN_CASE("--out", "all");
    const char *residuals = "all/residuals.csv";
    size_t rows = row_count(residuals);
    size_t last_row_above = 0;
    for (size_t equation = 0; equation < sizeof EQUATIONS / sizeof *EQUATIONS; equation++) {
        double largest = 0;
        for (size_t row = 1; row <= rows; row++) {
            double residual = table_entry(residuals, row, EQUATIONS[equation]);
            largest = fmax(largest, residual);
            if (residual > largest / 2 && row > last_row_above)
                last_row_above = row;
        }
    }
    assert_int_equal(rows, last_row_above + 1 + WINDOW_STEPS);
    RUN_CASE("--out", "ends", "--set", "output.history_every=0");
    expect_entry("ends/history.csv", 2, "step", (double)rows - 1, 0);
}

static double wave_density(double x, double y, double z, double time) {
    return 1 + 0.2 * sin(x - time * 6 / 7) * sin(y - time * 3 / 7) * sin(z - time * 2 / 7);
}

static void probes_and_the_residual_follow_a_wave(void **) {
    write_file("case.ini", "[mesh]\ncells = 1728\n[flow]\ninitial = density-wave\n"
                           "equations = euler\n[scheme]\nreconstruction = linear\n[time]\n"
                           "steps = 2\n[output]\nprobes = 1 2 1.1, pi 0.5pi 2\nline_points = 5\n"
                           "line_start = -1 1.1 2\nline_end = 7 1.1 2\n");
    RUN_CASE("--out", "out");
    expect_entry("out/history.csv", 1, "residual", 0.2 / sqrt(8), 0.004);
    expect_not_in_file("out/history.csv", "lift");
    double time = table_entry("out/probes.csv", 3, "time");
    expect_entry("out/probes.csv", 3, "density_1", wave_density(1, 2, 1.1, time), 0.002);
    expect_entry("out/probes.csv", 3, "density_2", wave_density(M_PI, M_PI_2, 2, time), 0.002);
    expect_entry("out/probes.csv", 3, "velocity_y_2", 3.0 / 7, 1e-9);
    assert_int_equal(row_count("out/line.csv"), 3); // the ends are outside
    expect_entry("out/line.csv", 3, "density", wave_density(5, 1.1, 2, time), 0.002);
    assert_false(file_exists("out", "fields"));

    RUN(2, LOCKSTEP, "run", "case.ini", "--set", "mesh.cells=64", "--set", "output.probes=1 1 7");
    expect_message("point 1 of output.probes, (1, 1, 7), lies outside the mesh");
    RUN(2, LOCKSTEP, "run", "case.ini", "--set", "output.probes=1 1 1,");
    expect_message("output.probes must be up to 64 points");
}

#define STREAM                                                                                     \
    "[flow]\ninitial = free-stream\nmach = 0.5\nreynolds = 100\nincidence = 5\n"                   \
    "[scheme]\norder = 3\n[time]\nsteps = 2\n[checkpoint]\nfinal = yes\n"                          \
    "[initial]\nscalar_6 = y\n"                                                                    \
    "[output]\nprobes = 0.5 1 0, 0 0 0\nline_points = 7\nline_end = 1 2 0\n"

static void vtk_reads_every_solid(void **) {
    write_file("case.ini",
               STREAM "[mesh]\nshape = hybrid\ncells = 400\nsize = 1 2 3\n"
                      "periodic = none\n[boundaries]\nxmin = inflow\nxmax = outflow\n"
                      "ymin = slip-wall\nymax = symmetry\nzmin = wall\nzmax = far-field\n");
    RUN_CASE("--out", "one");
    CHECK_FIELDS("box", "one", "6", "22", "10", "12", "14");
    RUN_CASE("--out", "three", "--ranks", "3", "--variant", "aos-cpu");
    expect_same_files("one", "three");
}

static void check_prism_volumes(const char *python) {
    write_file("case.ini",
               "[mesh]\nshape = hybrid\ncells = 200\nsize = 1 2 3\n[scheme]\norder = 1\n"
               "[time]\nsteps = 1\n[output]\nfields = volume\n");
    RUN_CASE("--out", "hybrid");
    RUN(0, python, "-I", FIELD_CHECKER, "integral", "hybrid", "6");
    RUN(0, LOCKSTEP, "run", "cavity", "--set", "mesh.shape=prism", "--set", "mesh.divisions=4 4 2",
        "--set", "mesh.periodic=z", "--set", "flow.reynolds=10", "--out", "coupled");
    RUN(0, python, "-I", FIELD_CHECKER, "integral", "coupled", "1");
}

static void prisms_have_positive_volume_in_the_system_vtk(void **) {
    check_prism_volumes(VTK_PYTHON);
}

// VTK 9.7 reversed the orientation of its wedge. `scripts/setup tests` installs it.
static void prisms_have_positive_volume_in_the_latest_vtk(void **) {
    if (access(LATEST_VTK_PYTHON, X_OK) != 0) {
        print_message("skipped: there is no " LATEST_VTK_PYTHON "\n");
        skip();
    }
    check_prism_volumes(LATEST_VTK_PYTHON);
}

static void vtk_reads_a_plane(void **) {
    write_file("plane.geo",
               "Point(1) = {0, 0, 0, 0.25}; Point(2) = {1, 0, 0, 0.25};\n"
               "Point(3) = {1, 2, 0, 0.15}; Point(4) = {0, 2, 0, 0.3};\n"
               "Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};\n"
               "Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Physical Surface(1) = {1};\n"
               "Physical Curve(\"floor, <wet>\") = {1}; Physical Curve(\"sky\") = {2:4};\n"
               "Mesh.RecombinationAlgorithm = 0; Recombine Surface{1};\n");
    RUN(0, "gmsh", "-2", "plane.geo", "-format", "msh22", "-o", "plane.msh");
    write_file("case.ini", STREAM "[mesh]\nfile = plane.msh\n"
                                  "[boundaries]\nfloor, <wet> = wall\nsky = far-field\n");
    RUN_CASE("--out", "one");
    CHECK_FIELDS("box", "one", "2", "6", "5", "9");
    RUN_CASE("--out", "two", "--ranks", "2", "--variant", "flat-scalar");
    expect_same_files("one", "two");
}

static void fields_and_averages_of_the_vortex(void **) {
    write_file("case.ini", "[mesh]\ndivisions = 18 16 14\n[flow]\nmach = 0.3\n[scheme]\n"
                           "reconstruction = linear\n[time]\nsteps = 0\n[output]\nfields = all\n");
    RUN_CASE("--out", "start");
    CHECK_FIELDS("vortex", "start", "0.3");

    write_file("case.ini", "[mesh]\ncells = 125\njitter = 0.2\n[scheme]\norder = 3\n[time]\n"
                           "steps = 5\n[output]\nfields_every = 1\naverage_from_step = 2\n"
                           "[initial]\nscalar_1 = sin(x)\nscalar_2 = cos(y)\n");
    RUN_CASE("--out", "steps");
    CHECK_FIELDS("averages", "steps", "2");

    char *interval = format_text("output.fields_interval=%.17g",
                                 table_entry("steps/history.csv", 4, "time") * 0.99);
    RUN_CASE("--out", "times", "--set", "output.fields_every=0", "--set", interval);
    free(interval);
    assert_int_equal(count_in_file("times/volume.pvd", "<DataSet"), 3); // steps 0, 3 and 5
    RUN(0, "cmp", "times/fields/volume-00000003.vtu", "steps/fields/volume-00000003.vtu");
}

// Density and rho Y are linear, so any reconstruction but the first order's is exact. The second
// probe is at the middle of a cell.
static void every_scheme_is_read_at_its_points(void **) {
    static const char *const SCHEMES[] = {"order = 1",
                                          "order = 2",
                                          "order = 2\nvariables = characteristic",
                                          "order = 3\nvariables = characteristic",
                                          "order = 3\nreconstruction = mood",
                                          "order = 6",
                                          "order = 7\nvariables = primitive"};
    for (size_t at = 0; at < COUNT_OF(SCHEMES); at++) {
        write_file(
            "case.ini",
            "[mesh]\nshape = quad\ndivisions = 10 10 1\nsize = 1 1 1\nperiodic = none\n"
            "[boundaries]\nxmin = initial\nxmax = initial\nymin = initial\nymax = "
            "initial\n[flow]\nequations = euler\n"
            "[initial]\ndensity = 2 + x\nvelocity_y = 0.1 * x / density\nscalar_1 = 0.25\nscalar_5 "
            "= (x + y) / density\n"
            "[time]\nsteps = 1\n[output]\nprobes = 0.42 0.57 0, 0.45 0.55 0\ncell_table = yes\n"
            "line_start = 0.01 0.55 0\nline_end = 0.89 0.55 0\nline_points = 3\n[scheme]\n%s\n",
            SCHEMES[at]);
        RUN_CASE("--out", "out", "--force");
        const char *probes = "out/probes.csv";
        expect_entry(probes, 1, "density_1", at == 0 ? 2.45 : 2.42, 1e-6);
        expect_entry(probes, 1, "scalar_5_1", at == 0 ? 1 / 2.45 : 0.99 / 2.42, 1e-6);
        expect_entry(probes, 1, "scalar_5_2", 1 / 2.45, 1e-6);
        expect_entry(probes, 2, "scalar_1_1", 0.25, 1e-12);
        expect_entry("out/line.csv", 2, "scalar_5", table_entry(probes, 2, "scalar_5_2"), 1e-12);
        expect_entry("out/surface.csv", 40, "scalar_1", 0.25, 1e-12);
        expect_entry("out/cells.csv", 100, "scalar_1", 0.25, 1e-12);
        expect_entry("out/history.csv", 1, "scalar_5_mass", 1, 1e-12);
    }
}

// A unit mass flux brings the scalar into a duct of length 4.
static void an_inflow_brings_its_scalars(void **) {
    write_file("case.ini",
               "[mesh]\ndivisions = 16 3 3\nsize = 4 1 1\nperiodic = yz\n[scheme]\norder = 2\n"
               "[flow]\ninitial = free-stream\nequations = euler\n[boundaries]\nxmin = "
               "inflow\nxmax = outflow\n"
               "[initial]\nscalar_2 = 0.5\n[inflow]\nscalar_1 = 2 * y\n[time]\nsteps = 3\n");
    RUN_CASE("--out", "out");
    for (size_t row = 1; row <= 4; row++) {
        expect_entry("out/history.csv", row, "scalar_1_mass",
                     table_entry("out/history.csv", row, "time") / 4, 1e-9);
        expect_entry("out/history.csv", row, "scalar_2_mass", 0.5, 1e-12);
    }
}

// Gas at rest at twice the free stream's pressure stays so only behind `initial` boundaries.
static void a_condition_may_name_a_type_of_boundary(void **) {
    write_file(
        "case.ini",
        "[mesh]\ngeometry = lm1021\ncells = 4000\n[scheme]\norder = 1\n[flow]\nequations = euler\n"
        "[initial]\npressure = 2 * pressure_ref\n[time]\nsteps = 0\n[output]\nfields = none\n");
    RUN_CASE("--out", "open");
    assert_true(run_number("open", "residual") > 1e-3);
    RUN_CASE("--out", "held", "--set", "boundaries.Every far-field=initial", "--set",
             "boundaries.every inflow=initial", "--set", "boundaries.every outflow=initial");
    assert_true(run_number("held", "residual") < 1e-10);
}

static void studies_write_only_records(void **) {
    write_file("study.ini", "[a]\n" TINY_PROBLEM "output.fields_every = 1, 2\nrepeats = 2\n"
                            "checkpoint.final = yes\n");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "out");
    assert_int_equal(count_in_file("out/study.json", "\"title\""), 1);
    RUN(0, "ls", "out/launches/1.1.1-flat-cpu-1x1");
    expect_in_file("stdout", "history.csv");
    expect_not_in_file("stdout", "fields");
    expect_not_in_file("stdout", "checkpoint");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(pressure_gives_forces_and_moments),
        SCRATCH_TEST(a_steady_run_stops_at_its_residual),
        SCRATCH_TEST(the_residual_limit_ignores_the_rows),
        SCRATCH_TEST(probes_and_the_residual_follow_a_wave),
        SCRATCH_TEST(vtk_reads_every_solid),
        SCRATCH_TEST(prisms_have_positive_volume_in_the_system_vtk),
        SCRATCH_TEST(prisms_have_positive_volume_in_the_latest_vtk),
        SCRATCH_TEST(vtk_reads_a_plane),
        SCRATCH_TEST(fields_and_averages_of_the_vortex),
        SCRATCH_TEST(every_scheme_is_read_at_its_points),
        SCRATCH_TEST(an_inflow_brings_its_scalars),
        SCRATCH_TEST(a_condition_may_name_a_type_of_boundary),
        SCRATCH_TEST(studies_write_only_records),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
