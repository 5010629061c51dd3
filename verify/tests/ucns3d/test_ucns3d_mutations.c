// No input of a UCNS3D case is ignored. After one value is changed or added, or one file is added,
// the solution differs, or the case is refused, or the input is on the harmless list.
//
// A seeded sample of the mutations runs. LOCKSTEP_MUTATION_SEED chooses another, and
// LOCKSTEP_MUTATION_SEED=all runs every one.
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/ucns3d_input.h"
#include "verify/tests/ucns3d/support.h"

enum { SAMPLE_SIZE = 16, DEFAULT_SEED = 1 };

typedef enum { OUTCOME_CHANGED, OUTCOME_REFUSED, OUTCOME_UNCHANGED } Outcome;

typedef struct {
    DatLine lines[10];
    const char *mesh_keys[2];
    const char *harmless_names; // besides ALWAYS_HARMLESS, each between bars
} BaseCase;

// The list of docs/ucns3d.md, written apart from the importer's.
static const char ALWAYS_HARMLESS[] =
    "|statistics|turbulence coupling|polynomial basis|dual time step|inner iterations|"
    "wall-clock limit|output format|output interval|restart interval|interval of averages|"
    "stencil output|averaging|forces|force interval|shear output|turbulent restart|"
    "unsteady restart|restart with scalars|restart's turbulence model|number of probes|"
    "inlet Mach number|README|history.txt|FORCE.dat|";

// Each ends on its limit of steps, but would end sooner with a mutated time or threshold.
static const BaseCase BASE_CASES[] = {
    {{{18, "2 0.5 0.1 0.05 1.5"}, {39, "1 1 0.5"}},
     {"mesh.divisions=8 6 2", "mesh.periodic=z"},
     "|x flag|y flag|z flag|limiter|residual threshold|code profile|MOOD.DAT|"},
    {{{5, "2 0 0"},
      {8, "2 4"},
      {18, "2 0.5 0.1 0.05 1.5"},
      {21, "10 1 1 0"},
      {30, "2 1 2 1 1"},
      {36, "5 0.9 1.9 30 1e-6"},
      {39, "0 1 1"},
      {48, "7.5 40 3600"}},
     {"mesh.divisions=6 6 1", "mesh.periodic=none"},
     "|periodic flag|v velocity|w velocity|z flag|Prandtl number|Reynolds number|reference "
     "length|stencil type|"
     "weight normalisation|central weight|gradients|end time|code profile|THERMAL.DAT|MOOD.DAT|"},
};

static const char *const ADDED_FILES[] = {
    "405.DAT",       "ADDA.DAT",         "AXISSYMMETRIC.DAT",     "BLEED.DAT",
    "BUBBLES.DAT",   "FILTER.DAT",       "HYBRID_SCHEME.DAT",     "INDICATOR.DAT",
    "MOOD.DAT",      "MULTISPECIES.DAT", "MULTISPECIES_DIFF.DAT", "OUTLETS.DAT",
    "outlets.dat",   "OUTLET_MACH.dat",  "REALGAS.DAT",           "RESTART.dat",
    "RESTARTAV.dat", "ROTFRAME.dat",     "THERMAL.DAT",           "TRANSITION.DAT",
    "FUTURE.DAT",    "README",           "history.txt",           "FORCE.dat"};

// Mutation indices: two changes of each value, a value added after each, and each added file.
enum {
    FIRST_ADDED_VALUE = 2 * DAT_SETTINGS,
    FIRST_ADDED_FILE = 3 * DAT_SETTINGS,
    MUTATION_COUNT = FIRST_ADDED_FILE + COUNT_OF(ADDED_FILES)
};

static void write_base_case(const BaseCase *base) {
    RUN(0, "rm", "-rf", FOLDER);
    write_folder("\n", base->lines);
    RUN(0, "cp", "grid.msh", FOLDER);
}

// Fluent's types: an inflow at xmin, an outflow at xmax, and walls on the other sides.
static void make_grid(const BaseCase *base) {
    bool is_2d = base->lines[0].number == 5;
    RUN(0, LOCKSTEP, "mesh", "make", "grid.msh", "--force", "--set", base->mesh_keys[0], "--set",
        base->mesh_keys[1], "--set", is_2d ? "mesh.shape=mixed" : "mesh.shape=hex", "--set",
        "mesh.size=1 1 1");
    RUN(0, "sh", "-c",
        "for side in xmin:a xmax:5; do "
        "zone=$(sed -nE \"s/^\\((39|45) \\(([0-9]+) wall ${side%:*}.*/\\2/p\" grid.msh); "
        "sed -i -E \"s/^(\\(13 \\($zone \\w+ \\w+) 3 /\\1 ${side#*:} /\" grid.msh; done; "
        "grep -Eq '^\\(13 \\(\\w+ \\w+ \\w+ a ' grid.msh");
}

static double mutate_value(DatSetting setting, double value, bool upwards) {
    if (setting == DAT_END_TIME || setting == DAT_RESIDUAL)
        return upwards ? 0.999 : 1e-3; // whichever stops the run sooner
    if (DAT_PLACES[setting].whole)
        return value + (upwards ? 1 : -1);
    return upwards ? 1.25 * value + 0.125 : 0.75 * value - 0.0625;
}

// Replaces the line of `setting`, with that value changed, or else with one more value.
static void rewrite_line(const BaseCase *base, DatSetting setting, bool changes, bool upwards) {
    Ucns3dInput input;
    assert_true(ucns3d_input_read(FOLDER, &(IniFile){}, &input, &(Error){}));
    if (changes)
        input.value[setting] = mutate_value(setting, input.value[setting], upwards);
    char text[256] = "";
    for (DatSetting other = 0; other < DAT_SETTINGS; other++)
        if (DAT_PLACES[other].line == DAT_PLACES[setting].line)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%.17g ", input.value[other]);
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s", changes ? "" : "1");
    ucns3d_input_free(&input);

    BaseCase mutated = *base;
    DatLine *end = mutated.lines;
    while (end->number)
        end++;
    *end = (DatLine){DAT_PLACES[setting].line, text};
    write_base_case(&mutated);
}

// Returns the name of the mutated input, or null if there is no mutation of this index.
static const char *apply_mutation(const BaseCase *base, int index) {
    write_base_case(base);
    if (index >= FIRST_ADDED_FILE) {
        const char *name = ADDED_FILES[index - FIRST_ADDED_FILE];
        char *path = format_text(FOLDER "/%s", name);
        write_file(path, "1\n2\n1\n0.1 0.1\n0.1 0.1\n");
        free(path);
        return name;
    }
    DatSetting setting = (DatSetting)(index % DAT_SETTINGS);
    if (index < FIRST_ADDED_VALUE) {
        // Only one direction makes a limit take effect.
        if ((setting == DAT_END_TIME || setting == DAT_RESIDUAL) &&
            (index < DAT_SETTINGS) == (setting == DAT_END_TIME))
            return nullptr;
        rewrite_line(base, setting, true, index < DAT_SETTINGS);
        return DAT_PLACES[setting].name;
    }
    if (setting != DAT_PROBES && DAT_PLACES[setting + 1].line == DAT_PLACES[setting].line)
        return nullptr;
    rewrite_line(base, setting, false, false);
    return setting == DAT_PRESSURE ? "inlet Mach number" : "an added value";
}

// Returns the exit code, and the hash of the last state if the run has left a record.
static int run_case(const char *override, char **state_hash) {
    RUN(0, "rm", "-rf", "out");
    RUN(0, "sh", "-c", "\"$0\" run \"$1\" --out out --set \"$2\" >log 2>&1; echo $?", LOCKSTEP,
        FOLDER, override);
    json_t *exit_code = json_load_file("stdout", JSON_DECODE_ANY, nullptr);
    assert_true(json_is_integer(exit_code));
    int code = (int)json_integer_value(exit_code);
    json_decref(exit_code);
    json_t *run = record_read("out", &RUN_RECORD, &(Error){});
    *state_hash = format_text("%s", record_text(run, "state_hash"));
    json_decref(run);
    return code;
}

static Outcome classify_run(const char *override, const char *base_hash) {
    char *hash = nullptr;
    int code = run_case(override, &hash);
    if (code != STATUS_BAD_INPUT && !hash[0])
        fail_msg("exit code %d without a state hash", code);
    Outcome outcome = code == STATUS_BAD_INPUT       ? OUTCOME_REFUSED
                      : strcmp(hash, base_hash) != 0 ? OUTCOME_CHANGED
                                                     : OUTCOME_UNCHANGED;
    free(hash);
    return outcome;
}

// Release with free().
static char *run_base_case(const BaseCase *base, const char *override) {
    make_grid(base);
    write_base_case(base);
    char *hash = nullptr;
    run_case(override, &hash);
    assert_true(hash[0]);
    assert_int_equal(classify_run(override, hash), OUTCOME_UNCHANGED);
    return hash;
}

static bool is_ignored(const BaseCase *base, const char *name, Outcome outcome) {
    char *entry = format_text("|%s|", name);
    bool is_harmless = strstr(ALWAYS_HARMLESS, entry) || strstr(base->harmless_names, entry);
    free(entry);
    return outcome == OUTCOME_UNCHANGED && !is_harmless;
}

static void no_mutation_is_ignored(void **) {
    static const char NO_FIELDS[] = "output.fields=none";
    const char *choice = getenv("LOCKSTEP_MUTATION_SEED");
    bool runs_all = choice && strcmp(choice, "all") == 0;
    unsigned seed = choice ? (unsigned)strtoul(choice, nullptr, 10) : DEFAULT_SEED;
    int counts[OUTCOME_UNCHANGED + 1] = {};
    int ignored_count = 0;
    for (const BaseCase *base = BASE_CASES; base < BASE_CASES + COUNT_OF(BASE_CASES); base++) {
        char *base_hash = run_base_case(base, NO_FIELDS);
        for (int sample = 0; sample < (runs_all ? MUTATION_COUNT : SAMPLE_SIZE);) {
            int index = runs_all ? sample : rand_r(&seed) % MUTATION_COUNT;
            const char *name = apply_mutation(base, index);
            sample += runs_all || name;
            if (!name)
                continue;
            Outcome outcome = classify_run(NO_FIELDS, base_hash);
            counts[outcome]++;
            if (is_ignored(base, name, outcome)) {
                print_error("case %td, mutation %d: %s is ignored\n", base - BASE_CASES, index,
                            name);
                ignored_count++;
            }
        }
        free(base_hash);
    }
    print_message("%d changed the solution, %d were refused, %d left it unchanged\n",
                  counts[OUTCOME_CHANGED], counts[OUTCOME_REFUSED], counts[OUTCOME_UNCHANGED]);
    assert_int_equal(ignored_count, 0);
    assert_true(counts[OUTCOME_CHANGED] > 0 && counts[OUTCOME_REFUSED] > 0);
}

// The negative control: an override hides one value of the file from the solver.
static void an_ignored_value_is_detected(void **) {
    static const char OVERRIDE[] = "flow.prandtl=0.75";
    const BaseCase *base = &BASE_CASES[0];
    char *base_hash = run_base_case(base, OVERRIDE);
    const char *name = apply_mutation(base, DAT_PRANDTL);
    assert_true(is_ignored(base, name, classify_run(OVERRIDE, base_hash)));
    assert_false(is_ignored(base, name, classify_run("output.fields=none", base_hash)));
    free(base_hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(no_mutation_is_ignored),
        SCRATCH_TEST(an_ignored_value_is_detected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
