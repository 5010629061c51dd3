// Case files and overrides: what is read, and what is refused with which message.
#include "verify/tests/harness/support.h"

#include <string.h>
#include <sys/stat.h>

#include "solver/base/index.h"
#include "solver/base/portable_math.h"
#include "solver/case/case.h"

static Case read_case(const char *path, const char *override) {
    Case settings;
    Error error = {};
    case_read(path, override ? 1 : 0, &override, &settings, &error);
    assert_string_equal(error.message, "");
    return settings;
}

static void expect_refusal(const char *override, const char *message) {
    Case settings;
    Error error = {};
    assert_false(case_read("case.ini", override ? 1 : 0, &override, &settings, &error));
    case_free(&settings);
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    if (!strstr(error.message, message))
        fail_msg("expected '%s' in '%s'", message, error.message);
}

static void reads_a_file_as_windows_saves_it(void **) {
    write_file(
        "case.ini",
        "\xEF\xBB\xBF[ Mesh ] ; a box\r\n  SHAPE = Tet # inline\r\n\tsize = \"2pi pi 1.5\"\r\n"
        "  cells=2.5e3\r\n  periodic\u00A0=\u00A0x z\r\n; %0300d\r\n"
        "[boundaries]\r\nTop Wall = slip-wall\r\n[time]\r\nend = 0.25",
        0);
    Case settings = read_case("case.ini", nullptr);
    const BoxSpec *box = &settings.mesh.box;
    assert_int_equal(box->shape, BOX_TET);
    assert_true(box->size[0] == 2 * PI && box->size[1] == PI && box->size[2] == 1.5);
    assert_int_equal(box->cells, 2500);
    assert_true(box->periodic[0] && !box->periodic[1] && box->periodic[2]);
    assert_int_equal(settings.boundary_count, 1);
    assert_string_equal(settings.boundaries[0].name, "Top Wall");
    assert_string_equal(settings.boundaries[0].origin, "case.ini:8");
    assert_true(settings.time.end == 0.25 && settings.time.steps == INT64_MAX);
    case_free(&settings);
    write_file("case.ini", "%s", "");
    expect_refusal(nullptr, "case.ini: the file is empty");
}

static void refuses_mistakes_by_line(void **) {
    static const char *const MISTAKES[][2] = {
        {"[scheme]\nordr = 4", ":4: unknown key 'scheme.ordr'; did you mean 'scheme.order'?"},
        {"order = 4", ":3: unknown key 'time.order'; did you mean 'scheme.order'?"},
        {"[shceme]", ":3: unknown section [shceme]; did you mean [scheme]?"},
        {"[scheme] order = 3", ":3: a heading is [NAME], alone on its line"},
        {"Steps = 2", ":3: 'Steps' is set twice in [time]; it was first set at case.ini:2"},
        {"   10", ":3: expected KEY = VALUE"},
        {"cfl = 1,5",
         ":3: time.cfl must be a number above 0, or auto, not '1,5'; write decimals with"},
        {"cfl = 1.5x", ":3: time.cfl must be"},
        {"; old Mac\rcfl = 1", ":3: lines end in a lone carriage return"},
        {"cfl = nan", ":3: time.cfl must be"},
        {"cfl =", ":3: time.cfl must be"},
        {"cfl = \"1", ":3: the quote in the value of 'cfl' is not closed"},
        {"cfl = \xE9", ":3: this is not UTF-8 text"},
        {"[mesh]\ncells = 32.000", ":4: mesh.cells must be a whole number"},
        {"[mesh]\ndivisions = 4 4", ":4: mesh.divisions must be three whole numbers"},
        {"[mesh]\ncells = 8\ndivisions = 2 2 2", ":5: mesh.divisions and mesh.cells both"},
        {"[mesh]\nshape = cube", ":4: mesh.shape must be hex, tet, prism, hybrid, "},
        {"[scheme]\norder = 99", ":4: scheme.order must be a whole number from"},
        {"[scheme]\norder = 2\nreconstruction = cweno", ":5: scheme.reconstruction: cweno and"},
        {"[scheme]\norder = 1\nreconstruction = muscl", ":5: scheme.reconstruction: at order 1"},
        {"[scheme]\nlimiter = venkatakrishnan", ":4: scheme.limiter: only muscl and mood"},
        {"[scheme]\norder = 1\ngradients = least-squares", ":5: scheme.gradients: at order 1"},
        {"[boundaries]\ntop = shock", "flow.initial: the boundary condition 'shock'"},
        {"[scheme]\ncentral_weight = 1", ":4: scheme.central_weight must be a number above 0 and"},
    };
    for (size_t at = 0; at < COUNT_OF(MISTAKES); at++) {
        write_file("case.ini", "[time]\nsteps = 1\n%s\n", MISTAKES[at][0]);
        expect_refusal(nullptr, MISTAKES[at][1]);
    }
    write_file("case.ini", "[time]\nsteps = %070000d\n", 1);
    expect_refusal(nullptr, "case.ini:2: the line is too long");
    write_file("case.ini", "[mesh]\ncells = 8\n");
    expect_refusal(nullptr, "set time.steps or time.end");
    expect_refusal("steps=1", "expected SECTION.KEY=VALUE");
}

static void an_override_of_the_size_replaces_the_other_key(void **) {
    write_file("case.ini", "[mesh]\ndivisions = 2 3 4\n[time]\nsteps = 1\n");
    Case settings = read_case("case.ini", "mesh.jitter=0.1");
    assert_int_equal(settings.mesh.box.divisions[2], 4);
    case_free(&settings);
    settings = read_case("case.ini", "mesh.cells=100");
    assert_int_equal(settings.mesh.box.divisions[2], 0);
    assert_int_equal(settings.mesh.box.cells, 100);
    case_free(&settings);
}

static void mesh_paths_start_where_they_were_written(void **) {
    assert_int_equal(mkdir("my cases", 0777), 0);
    write_file("my cases/a #1.msh", "\n");
    write_file("b.msh", "\n");
    write_file("my cases/case.ini", "[mesh]\nfile = 'a #1.msh' ; here\n[time]\nsteps = 1\n");
    Case settings = read_case("my cases/case.ini", nullptr);
    assert_string_equal(settings.mesh.file, "my cases/a #1.msh");
    case_free(&settings);
    settings = read_case("my cases/case.ini", "mesh.file=b.msh");
    assert_string_equal(settings.mesh.file, "b.msh");
    case_free(&settings);
    write_file("case.ini", "[mesh]\nfile = b.msh\n[time]\nsteps = 1\n");
    expect_refusal("mesh.cells=100", "mesh.cells is for the generated box");
}

static void recorded_settings_keep_every_bit(void **) {
    Case settings = read_case(SHIPPED "/cases/tgv.ini", "time.cfl=0.30000000000000004");
    json_t *record = case_to_json(&settings);
    assert_string_equal(record_text(record, "time.cfl"), "0.30000000000000004");
    assert_string_equal(record_text(record, "flow.gamma"), "1.4");
    assert_string_equal(record_text(record, "flow.initial"), "taylor-green");
    assert_string_equal(record_text(record, "time.steps"), "none");
    json_decref(record);
    case_free(&settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_file_as_windows_saves_it),
        SCRATCH_TEST(refuses_mistakes_by_line),
        SCRATCH_TEST(an_override_of_the_size_replaces_the_other_key),
        SCRATCH_TEST(mesh_paths_start_where_they_were_written),
        SCRATCH_TEST(recorded_settings_keep_every_bit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
