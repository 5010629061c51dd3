// Changes or adds one entry or file of an OpenFOAM tutorial at a time. Each time the result must
// change, the case must be refused, or the input must be on the harmless list.
//
//     test_openfoam_mutations [COUNT|all [SEED]]    COUNT changes and COUNT additions per tutorial
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/case/case.h"
#include "solver/case/openfoam/harmless.h"
#include "solver/case/openfoam/import.h"
#include "verify/system/files.h"
#include "verify/system/process.h"
#include "verify/tests/coupled/foam_support.h"

// Entries that OpenFOAM reads somewhere, with values other than its defaults, and one that it does
// not. Each is added to every dictionary.
static const char *const ADDED_ENTRIES[][2] = {
    {"unknownEntry", "1;"},
    {"unknownDictionary", "{ type unknown; }"},
    {"kMin", "1e4;"},
    {"epsilonMin", "1e9;"},
    {"omegaMin", "1e12;"},
    {"nutMaxCoeff", "0.1;"},
    {"Cmu", "0.12;"},
    {"C1", "1.2;"},
    {"a1", "0.01;"},
    {"Cb1", "0.2;"},
    {"kappa", "0.3;"},
    {"E", "5;"},
    {"beta1", "0.05;"},
    {"blending", "tanh;"},
    {"blended", "false;"},
    {"n", "3;"},
    {"F3", "y;"},
    {"decayControl", "maybe;"},
    {"viscosityModel", "powerLaw;"},
    {"kEpsilon", "{ Cmu 0.12; }"},
    {"kOmegaSSTCoeffs", "{ gamma1 0.3; }"},
    {"profile", "laminarBL;"},
    {"phi", "otherFlux;"},
    {"patchType", "cyclic;"},
    {"jump", "uniform 1;"},
    {"referenceLevel", "1;"},
    {"frozenFlow", "yes;"},
    {"solver", "incompressibleVoF;"},
    {"correctWalls", "false;"},
    {"#includeEtc", "\"caseDicts/unknown\""},
    {"$undefined", ";"},
};

static const char *const ADDED_FILES[] = {
    "0/T",
    "0/alpha.water",
    "0/pointDisplacement",
    "0/polyMesh/points",
    "0/solid/T",
    "constant/MRFProperties",
    "constant/SRFProperties",
    "constant/dynamicMeshDict",
    "constant/fvModels",
    "constant/fvOptions",
    "constant/g",
    "constant/momentumTransport",
    "constant/phaseProperties",
    "constant/porosityProperties",
    "constant/regionProperties",
    "constant/unknown",
    "constant/polyMesh/unknown",
    "system/fvConstraints",
    "system/fvOptions",
    "system/functions",
    "system/unknown",
    "system/topoSetDict",
    "constant/transportProperties.orig",
};

typedef struct {
    char *file;
    char *entry_path; // null for a new file
    char *text;       // appended to the file; it merges with the dictionaries there
    bool is_required; // the equations use it, so the harmless list does not apply
    bool is_change;   // of an existing entry; else it adds one
} Mutation;

typedef struct {
    Case settings; // of the unchanged tutorial
    char *result;
    Mutation *mutations;
    size_t count, capacity;
} Tutorial;

typedef enum {
    OUTCOME_REFUSED,
    OUTCOME_HARMLESS,
    OUTCOME_CHANGED,
    OUTCOME_IGNORED,
    OUTCOME_COUNT
} Outcome;

static size_t sample_size = SANITIZED ? 20 : 120;
static unsigned short seed = 1;

// The history and the final state. Returns null if the solver refuses the case.
static char *compute_result(void) {
    RUN(0, "rm", "-rf", "out", "log");
    Process process = {.output_path = "log", .errors_path = "log"};
    const char *const arguments[] = {LOCKSTEP, "run", "case", "--out", "out", WITH_CELLS};
    for (size_t index = 0; index < COUNT_OF(arguments); index++)
        words_add(&process.arguments, arguments[index]);
    int code = process_run(&process).code;
    words_free(&process.arguments);
    if (code == STATUS_BAD_INPUT)
        return nullptr;
    assert_true(code == STATUS_PASSED || code == STATUS_RUN_FAILED); // too few steps to converge
    char *history = file_read("out", HISTORY_FILE);
    char *cells = file_read("out", "cells.csv");
    assert_true(history && cells);
    char *result = format_text("%s%s", history, cells);
    free(history);
    free(cells);
    return result;
}

static bool is_solved_field(const Tutorial *tutorial, const char *format, const char *name) {
    const Steady *steady = tutorial->settings.foam;
    bool is_solved = false;
    for (int quantity = 0; quantity < quantity_count(steady); quantity++) {
        char *candidate = format_text("%.*s%s%s", (int)strcspn(format, "@"), format,
                                      quantity_name(steady, quantity), strchr(format, '@') + 1);
        is_solved |= strcmp(candidate, name) == 0;
        free(candidate);
    }
    return is_solved;
}

// Some rows of the harmless list hold only for input that the case does not select. These entries
// are selected. In a format, @ stands for a solved field.
static bool is_selected(const Tutorial *tutorial, const char *path) {
    return import_matches_any(
               "RAS RAS/RASModel SIMPLE gradSchemes/default laplacianSchemes/default "
               "snGradSchemes/default divSchemes/div((nuEff*",
               path) ||
           (strcmp(path, "wallDist") == 0 && tutorial->settings.foam->model->needs_wall_distance) ||
           is_solved_field(tutorial, "divSchemes/div(phi,@)", path) ||
           is_solved_field(tutorial, "RAS/@Min", path) ||
           (strcmp(path, "RAS/kOmegaSSTCoeffs") == 0 && is_solved_field(tutorial, "@", "omega"));
}

// The entry, its file or a dictionary around it is listed, and is not selected.
static bool is_harmless(const Tutorial *tutorial, const Mutation *mutation) {
    if (foam_is_harmless(mutation->file, nullptr) &&
        !is_solved_field(tutorial, "0/@", mutation->file))
        return true;
    if (mutation->is_required || !mutation->entry_path)
        return false;
    char *path = format_text("%s", mutation->entry_path);
    bool is_found = foam_is_harmless(mutation->file, path) && !is_selected(tutorial, path);
    for (char *slash; !is_found && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        is_found = foam_is_harmless(mutation->file, path) && !is_selected(tutorial, path) &&
                   !import_matches_any("boundaryField/*", path);
    }
    free(path);
    return is_found;
}

// The dictionary that is being mutated.
typedef struct {
    const char *file;
    const char *path;              // empty, or ends with '/'
    const char *opening, *closing; // the text that reopens it
} Location;

static void add_mutation(Tutorial *tutorial, Location location, const Entry *entry,
                         const char *value, bool is_required) {
    const char *quote = entry->is_pattern ? "\"" : "";
    RESERVE(tutorial->mutations, tutorial->capacity, tutorial->count + 1);
    tutorial->mutations[tutorial->count++] =
        (Mutation){format_text("%s", location.file), format_text("%s%s", location.path, entry->key),
                   format_text("%s%s%s%s %s%s", location.opening, quote, entry->key, quote, value,
                               location.closing),
                   is_required, entry->file != nullptr};
}

typedef enum {
    CHANGE_NUMBERS,
    REPLACE_LAST_TOKEN,
    APPEND_TOKEN,
    ADD_UNIT,
    CHANGE_KIND_COUNT
} ChangeKind;

// Returns null if the change does not apply to the entry.
static char *change_value(const Entry *entry, ChangeKind kind) {
    char *value = format_text("%s", "");
    bool has_number = false;
    bool has_nonzero = false;
    for (size_t index = 0; index < entry->count; index++) {
        const Token *token = &entry->tokens[index];
        has_number |= token->kind == TOKEN_NUMBER;
        has_nonzero |= token->kind == TOKEN_NUMBER && token->number != 0;
        bool is_replaced =
            kind == REPLACE_LAST_TOKEN && index + 1 == entry->count && token->kind != TOKEN_MARK;
        char *longer =
            kind == CHANGE_NUMBERS && token->kind == TOKEN_NUMBER
                ? format_text("%s %g", value, token->number == 0 ? 0.3 : 0.7 * token->number)
                : format_text("%s %s", value, is_replaced ? "unknownWord" : token->text);
        free(value);
        value = longer;
    }
    // The name of a gradient that is not defined selects the default, in OpenFOAM too.
    bool applies = kind == CHANGE_NUMBERS       ? has_number
                   : kind == REPLACE_LAST_TOKEN ? strstr(value, "unknownWord") &&
                                                      !strstr(value, "linearUpwind unknownWord") &&
                                                      !strstr(value, "LUST unknownWord")
                   : kind == ADD_UNIT ? has_nonzero
                                      : true;
    char *result = applies ? format_text("%s%s;", value,
                                         kind == APPEND_TOKEN ? " 2"
                                         : kind == ADD_UNIT   ? " [mm/s]"
                                                              : "")
                           : nullptr;
    free(value);
    return result;
}

static void collect_mutations(Tutorial *tutorial, Location location, const Entry *dictionary) {
    // Output-only function objects are not evaluated, whatever their other entries are.
    bool is_function = import_matches_any("functions/*/", location.path);
    for (size_t index = 0; !is_function && index < COUNT_OF(ADDED_ENTRIES); index++)
        add_mutation(tutorial, location, &(Entry){.key = ADDED_ENTRIES[index][0]},
                     ADDED_ENTRIES[index][1], false);
    if (is_function) {
        add_mutation(tutorial, location, &(Entry){.key = "type"}, "coded;", true);
        add_mutation(tutorial, location, &(Entry){.key = "result"}, "U;", true);
        return;
    }
    bool is_inlet = strcmp(location.path, "boundaryField/inlet/") == 0;
    bool is_fixed = strcmp(foam_word_or(dictionary, "type", ""), "fixedValue") == 0;
    for (const Entry *entry = dictionary->entries; entry < dictionary->entries + dictionary->count;
         entry++) {
        for (ChangeKind kind = 0; !entry->is_dictionary && kind < CHANGE_KIND_COUNT; kind++) {
            char *value = change_value(entry, kind);
            if (value)
                add_mutation(tutorial, location, entry, value,
                             is_fixed || (is_inlet && strcmp(entry->key, "freestreamValue") == 0));
            free(value);
        }
        // The groups of setConstraintTypes need not match a patch.
        if (!entry->is_dictionary ||
            import_matches_any("empty symmetry symmetryPlane cyclic", entry->key))
            continue;
        char *path = format_text("%s%s/", location.path, entry->key);
        char *opening = format_text(entry->is_pattern ? "%s\"%s\" { " : "%s%s { ", location.opening,
                                    entry->key);
        char *closing = format_text("%s }", location.closing);
        collect_mutations(tutorial, (Location){location.file, path, opening, closing}, entry);
        free(closing);
        free(opening);
        free(path);
    }
}

static void collect_all_mutations(Tutorial *tutorial) {
    glob_t paths;
    assert_int_equal(glob("case/{0/*,constant/*Properties,system/controlDict,system/fv*}",
                          GLOB_BRACE, nullptr, &paths),
                     0);
    for (size_t index = 0; index < paths.gl_pathc; index++) {
        FoamFiles files = {.folder = "case"};
        const char *file = paths.gl_pathv[index] + strlen("case/");
        const Entry *root = foam_read(&files, file, &(Error){});
        assert_non_null(root);
        collect_mutations(tutorial, (Location){file, "", "", ""}, root);
        foam_files_free(&files);
    }
    globfree(&paths);
    for (size_t index = 0; index < COUNT_OF(ADDED_FILES); index++) {
        RESERVE(tutorial->mutations, tutorial->capacity, tutorial->count + 1);
        tutorial->mutations[tutorial->count++] =
            (Mutation){.file = format_text("%s", ADDED_FILES[index]),
                       .text = format_text(
                           "FoamFile { format ascii; class dictionary; } model { type unknown; }")};
    }
}

// Three steps on a mesh with a quarter of the cells along each edge.
static Tutorial load_tutorial(const char *name) {
    copy_tutorial_files(name);
    SHELL("find case -name '*.gz' -exec gunzip {} +; echo 'endTime 3;' >> case/system/controlDict");
    if (access("case/constant/polyMesh", F_OK) != 0)
        create_coarse_mesh(4);
    Tutorial tutorial = {.result = compute_result()};
    assert_non_null(tutorial.result);
    assert_true(case_read("case", 0, nullptr, &tutorial.settings, &(Error){}));
    collect_all_mutations(&tutorial);
    return tutorial;
}

static void free_tutorial(Tutorial *tutorial) {
    for (size_t index = 0; index < tutorial->count; index++) {
        free(tutorial->mutations[index].file);
        free(tutorial->mutations[index].entry_path);
        free(tutorial->mutations[index].text);
    }
    free(tutorial->mutations);
    free(tutorial->result);
    case_free(&tutorial->settings);
}

static Outcome classify_mutated_case(const Tutorial *tutorial, const Mutation *mutation) {
    Case settings;
    bool is_accepted = case_read("case", 0, nullptr, &settings, &(Error){});
    case_free(&settings);
    if (!is_accepted)
        return OUTCOME_REFUSED;
    if (is_harmless(tutorial, mutation))
        return OUTCOME_HARMLESS;
    char *result = compute_result();
    Outcome outcome = !result                                 ? OUTCOME_REFUSED
                      : strcmp(result, tutorial->result) != 0 ? OUTCOME_CHANGED
                                                              : OUTCOME_IGNORED;
    free(result);
    return outcome;
}

// With the prefix "//" the importer ignores the mutation.
static Outcome try_mutation(const Tutorial *tutorial, const Mutation *mutation,
                            const char *prefix) {
    char *path = format_text("case/%s", mutation->file);
    char *directory = format_text("%.*s", (int)(strrchr(path, '/') - path), path);
    char *original = file_read(".", path);
    bool has_directory = access(directory, F_OK) == 0;
    assert_true(folder_make(directory, &(Error){}));
    write_file(path, "%s\n%s%s\n", original ? original : "", prefix, mutation->text);
    Outcome outcome = classify_mutated_case(tutorial, mutation);
    if (original)
        write_file(path, "%s", original);
    else
        RUN(0, "rm", "-r", has_directory ? path : directory);
    free(original);
    free(directory);
    free(path);
    return outcome;
}

static void no_mutation_is_ignored(const char *name) {
    Tutorial tutorial = load_tutorial(name);
    size_t counts[OUTCOME_COUNT] = {};
    unsigned short random_state[3] = {seed};
    size_t tried_counts[2] = {}; // additions and changes
    for (size_t index = 0; index < tutorial.count; index++) {
        Mutation *drawn =
            &tutorial.mutations[index + (size_t)nrand48(random_state) % (tutorial.count - index)];
        Mutation mutation = *drawn;
        *drawn = tutorial.mutations[index];
        tutorial.mutations[index] = mutation;
        if (tried_counts[mutation.is_change] == sample_size)
            continue;
        tried_counts[mutation.is_change]++;
        Outcome outcome = try_mutation(&tutorial, &mutation, "");
        counts[outcome]++;
        if (outcome == OUTCOME_IGNORED)
            print_message("ignored in %s/%s: %s\n", name, mutation.file, mutation.text);
    }
    print_message(
        "%s: %zu of %zu mutations: %zu refused, %zu harmless, %zu change the result, %zu ignored\n",
        name, tried_counts[0] + tried_counts[1], tutorial.count, counts[OUTCOME_REFUSED],
        counts[OUTCOME_HARMLESS], counts[OUTCOME_CHANGED], counts[OUTCOME_IGNORED]);
    free_tutorial(&tutorial);
    assert_int_equal(counts[OUTCOME_IGNORED], 0);
}

static void pitz_daily_ignores_no_mutation(void **) {
    no_mutation_is_ignored("pitzDaily");
}

static void air_foil_ignores_no_mutation(void **) {
    no_mutation_is_ignored("airFoil2D");
}

static void backward_facing_step_ignores_no_mutation(void **) {
    no_mutation_is_ignored("backwardFacingStep2D");
}

static void square_bend_ignores_no_mutation(void **) {
    no_mutation_is_ignored("squareBend");
}

// The negative control.
static void an_ignored_mutation_is_detected(void **) {
    const Mutation mutations[] = {
        {"constant/turbulenceProperties", "RAS/kMin", "RAS { kMin 1e4; }", false, false},
        {"system/fvSchemes", "divSchemes/div(phi,U)", "divSchemes { div(phi,U) Gauss upwind; }",
         false, false},
        {"0/k", "boundaryField/inlet/value", "boundaryField { inlet { value uniform 1; } }", true,
         true},
        {"0/nut", "boundaryField/upperWall/E", "boundaryField { upperWall { E 5; } }", false,
         false},
    };
    Tutorial tutorial = load_tutorial("pitzDaily");
    for (size_t index = 0; index < COUNT_OF(mutations); index++) {
        assert_int_equal(try_mutation(&tutorial, &mutations[index], ""), OUTCOME_CHANGED);
        assert_int_equal(try_mutation(&tutorial, &mutations[index], "//"), OUTCOME_IGNORED);
    }
    free_tutorial(&tutorial);
}

int main(int argument_count, char **arguments) {
    if (!prepare_openfoam())
        return TEST_SKIPPED;
    if (argument_count > 1)
        sample_size =
            strcmp(arguments[1], "all") == 0 ? SIZE_MAX : strtoul(arguments[1], nullptr, 10);
    if (argument_count > 2)
        seed = (unsigned short)strtoul(arguments[2], nullptr, 10);
    const struct CMUnitTest tests[] = {
        FOAM_TEST(an_ignored_mutation_is_detected),
        FOAM_TEST(pitz_daily_ignores_no_mutation),
        FOAM_TEST(air_foil_ignores_no_mutation),
        FOAM_TEST(backward_facing_step_ignores_no_mutation),
        FOAM_TEST(square_bend_ignores_no_mutation),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
