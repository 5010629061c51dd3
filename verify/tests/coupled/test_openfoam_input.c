// What the OpenFOAM importer applies and refuses, on the project's own case in diffuser/.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/index.h"
#include "solver/base/memory.h"
#include "solver/base/refusals.h"
#include "solver/case/case.h"
#include "solver/case/openfoam/harmless.h"
#include "solver/foam/lookup.h"
#include "verify/system/files.h"
#include "verify/tests/coupled/foam_support.h"

// Shell commands that edit the case in the current directory. `add` appends to a file, where a
// dictionary merges with an earlier one; `wall` and `inlet` do so for patches of a field.
#define EDIT_FUNCTIONS                                                                             \
    "add() { mkdir -p $(dirname $1); echo \"$2\" >> $1; }; "                                       \
    "wall() { add 0/$1 \"boundaryField { \\\".*Wall\\\" { $2 } }\"; }; "                           \
    "inlet() { add 0/$1 \"boundaryField { inlet { $2 } }\"; }; "                                   \
    "ras() { add $(ls constant/{turb,mom}* 2>/dev/null) \"RAS { $1 }\"; }; "                       \
    "version() { sed -i \"1s/v1912/$1/\" system/controlDict; }; "                                  \
    "function_object() { add system/controlDict \"functions { $1 }\"; }; "
#define SST "ras 'RASModel kOmegaSST;'; "
#define LAMINAR "add constant/turbulenceProperties 'simulationType laminar;'; "
#define LOW_Y_PLUS "add constant/transportProperties 'nu 4e-4;'; "
// simpleFoam clips after each solve, so its bounded result tends to Lockstep's as it relaxes more.
#define DAMPED                                                                                     \
    "add system/fvSolution 'relaxationFactors { equations { k 0.5; epsilon 0.5; omega 0.5; } }'; "
// A uniform flow carries a step in the velocity's z component, and the pressure stays constant.
#define OBLIQUE_STEP                                                                               \
    LAMINAR                                                                                        \
    "sed -i 's/1.4/1/g; s/type empty/type patch/' system/blockMeshDict; blockMesh; "               \
    "sed -i 's/type empty/type zeroGradient/' 0/*; add constant/transportProperties 'nu 0.002;'; " \
    "wall U 'type fixedValue; value uniform (1 0.3 0.2);'; inlet U 'value uniform (1 0.3 2);'; "   \
    "add 0/U 'internalField uniform (1 0.3 0); boundaryField { upperWall { type zeroGradient; } "  \
    "}'; "                                                                                         \
    "add 0/p 'boundaryField { upperWall { type fixedValue; value uniform 0; } }'; "                \
    "add system/fvSolution 'SIMPLE { residualControl { p 2; U 1e-9; } }'; "
#define CONVECTION(scheme)                                                                         \
    "add system/fvSchemes 'divSchemes { div(phi,U) bounded Gauss " scheme "; }'; "
#define FOUNDATION                                                                                 \
    "mv constant/{turbulenceProperties,momentumTransport}; "                                       \
    "mv constant/{transportProperties,physicalProperties}; "                                       \
    "sed -i 's/transportModel Newtonian/viscosityModel constant/' constant/physicalProperties; "   \
    "sed -i 's/application simpleFoam/solver incompressibleFluid/' system/controlDict; "
#define CYCLIC                                                                                     \
    LAMINAR                                                                                        \
    "sed -i 's/1.4/1/g; s/inlet { type patch/inlet { type cyclic; neighbourPatch outlet/; "        \
    "s/outlet { type patch/outlet { type cyclic; neighbourPatch inlet/' "                          \
    "system/blockMeshDict; blockMesh; "                                                            \
    "sed -i 's/let { type.*/let { type cyclic; }/' 0/U 0/p; "
#define FORCE_ENTRIES                                                                              \
    "rho rhoInf; rhoInf 1.2; magUInf 2; lRef 3; Aref 0.8; CofR (1 0 0); pitchAxis (0 0 1); "       \
    "dragDir (0.8 0.6 0); liftDir (-0.6 0.8 0); patches (upperWall);"

// Creates the directory "case", with `edits` applied.
static void create_case(const char *edits) {
    char *script = format_text("[ -d meshed ] || { cp -R \"$1\" meshed; blockMesh -case meshed; }; "
                               "rm -rf case; cp -R meshed case; cd case; " EDIT_FUNCTIONS "%s",
                               edits);
    const char *source = SOURCE_DIRECTORY "/verify/tests/coupled/diffuser";
    RUN(0, "bash", "-e", "-c", script, "bash", source);
    free(script);
}

// Each solves "case", and leaves the final fields in `directory`/result.
static void run_lockstep(const char *directory) {
    RUN(0, "rm", "-rf", directory);
    RUN(0, LOCKSTEP, "run", "case", "--out", directory, WITH_CELLS);
    RUN(0, "bash", "-e", "-c", "cd $0; cp -R [1-9]* result", directory);
}

static void run_simple_foam(const char *directory) {
    RUN(0, "bash", "-e", "-c", "rm -rf $0; cp -R case $0; cd $0; simpleFoam; cp -R [1-9]* result",
        directory);
}

enum { CELL_COUNT = 24 * 12 };

// Of U, the z component.
static void read_result(const char *directory, const char *field, double values[CELL_COUNT]) {
    FoamFiles files = {.folder = directory};
    Error error = {};
    char *name = format_text("result/%s", field);
    int width = strcmp(field, "U") == 0 ? 3 : 1;
    FoamValues internal;
    assert_true(foam_values(foam_find(foam_read(&files, name, &error), "internalField"), width,
                            DIMENSIONLESS, &internal, &error));
    assert_int_equal(internal.list->count, CELL_COUNT);
    Lexer lexer;
    ListReader list = list_reopen(internal.list, &lexer, &error);
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        double item[3];
        list_reals(&list, item);
        values[cell] = item[width - 1];
    }
    assert_true(list_end(&list));
    lexer_close(&lexer);
    free(name);
    foam_files_free(&files);
}

// Compares the change in a field, which cancels the difference between the two discretisations.
static void entries_have_the_effect_that_they_have_in_simple_foam(void **) {
    static const struct {
        const char *base, *edit, *field;
    } ROWS[] = {
        {DAMPED, "ras 'kMin 0.006;'", "k"},
        {DAMPED, "ras 'epsilonMin 1e-3;'", "epsilon"},
        {DAMPED SST, "ras 'omegaMin 2;'", "omega"},
        {SST, "wall omega 'beta1 0.02;'", "omega"},
        {SST LOW_Y_PLUS, "wall omega 'blended false;'", "k"},
        {LOW_Y_PLUS, "wall epsilon 'lowReCorrection y;'", "k"},
        {"", "wall nut 'kappa 0.3; Cmu 0.12; E 7;'", "epsilon"},
        {"", "ras 'kEpsilonCoeffs { Cmu 0.15; }'", "nut"},
        {OBLIQUE_STEP CONVECTION("MinmodV"), CONVECTION("Minmod"), "U"},
        {OBLIQUE_STEP CONVECTION("limitedLinearV 1"), CONVECTION("limitedLinear 1"), "U"},
    };
    static const char *const DIRECTORIES[] = {"base", "peer-base", "edited", "peer-edited"};
    for (size_t row = 0; row < COUNT_OF(ROWS); row++) {
        double values[4][CELL_COUNT];
        for (size_t run = 0; run < 4; run++) {
            char *edits = format_text("%s%s", ROWS[row].base, run < 2 ? "" : ROWS[row].edit);
            create_case(edits);
            free(edits);
            (run % 2 ? run_simple_foam : run_lockstep)(DIRECTORIES[run]);
            read_result(DIRECTORIES[run], ROWS[row].field, values[run]);
        }
        double difference = 0;
        double effect = 0;
        for (int cell = 0; cell < CELL_COUNT; cell++) {
            double expected = values[3][cell] - values[1][cell];
            difference = hypot(difference, values[2][cell] - values[0][cell] - expected);
            effect = hypot(effect, expected);
        }
        print_message("%s: the change in %s differs by %.1f %%\n", ROWS[row].edit, ROWS[row].field,
                      100 * difference / effect);
        assert_true(difference < 0.1 * effect);
    }
}

static void equivalent_input_gives_identical_results(void **) {
    static const char *const PAIRS[][2] = {
        {"add constant/transportProperties 'nu 1e-3;'",
         "add constant/transportProperties 'nu [ cSt ] 1000;'"},
        {"",
         "add constant/transportProperties 'nu 1e-4[m^2/s];'; add 0/U 'dimensions [velocity];'; "
         "add 0/p 'dimensions [kinematicPressure];'; add 0/k 'dimensions [(m/s)^2];'; "
         "add 0/epsilon 'dimensions [0 2 -3 0 0];'; inlet k 'intensity 5 [%];'; "
         "inlet epsilon 'mixingLength [mm] 100;'; "
         "inlet U \"value nonuniform List<vector> 12{(100 0 0)} [cm/s];\""},
        {"wall U 'type rotatingWallVelocity; origin (0 0.5 0); axis (0 0 1); omega "
         "0.10471975511965977;'",
         "wall U 'type rotatingWallVelocity; origin (0 500 0) [mm]; axis (0 0 1); omega { type "
         "constant; value [rpm] 1; }'"},
        {SST,
         SST "version v2412; wall omega 'blending binomial; n 2;'; wall nut 'blending stepwise;'"},
        {SST "wall omega 'blended off;'", SST "wall omega 'blending stepwise;'"},
        {"wall nut 'kappa 0.3;'",
         "version v2412; wall nut 'kappa 0.3;'; wall epsilon 'kappa 0.3;'"},
        {LOW_Y_PLUS "wall epsilon 'lowReCorrection on;'", LOW_Y_PLUS FOUNDATION "version 11"},
        {FOUNDATION "ras 'kEpsilonCoeffs { Cmu 0.12; }'",
         FOUNDATION "version 14; ras 'kEpsilon { Cmu 0.12; }'; inlet epsilon 'type "
                    "turbulentEpsilon; Cmu 0.12;'"},
        {"", "add constant/fvOptions 'source { type limitVelocity; active no; }'; "
             "add constant/dynamicMeshDict 'dynamicFvMesh staticFvMesh;'; add system/unused 'f { "
             "libs (sampling); }'; "
             "add 0/include/variables 'speed 1; pressure 0;'; add 0/U '#include "
             "\"include/variables\"'; "
             "inlet U 'value uniform ($speed 0 0);'; function_object 'f { type coded; enabled "
             "false; }'"},
    };
    for (size_t row = 0; row < COUNT_OF(PAIRS); row++) {
        print_message("%s\n", PAIRS[row][1]);
        create_case(PAIRS[row][0]);
        run_lockstep("first");
        create_case(PAIRS[row][1]);
        run_lockstep("second");
        RUN(0, "cmp", "first/cells.csv", "second/cells.csv");
    }
}

static void the_viscosity_ratio_is_bounded(void **) {
    const char *const edits[] = {FOUNDATION "ras 'nutMaxCoeff 20;'",
                                 FOUNDATION SST "ras 'nutMaxCoeff 20;'"};
    for (size_t row = 0; row < COUNT_OF(edits); row++) {
        create_case(edits[row]);
        run_lockstep("out");
        double viscosities[CELL_COUNT];
        read_result("out", "nut", viscosities);
        double max_ratio = 0;
        for (int cell = 0; cell < CELL_COUNT; cell++)
            max_ratio = fmax(max_ratio, viscosities[cell] / 1e-4);
        expect_near("max nut / nu", max_ratio, 20, 1e-9);
    }
}

// Both models stall here if the wall functions jump between the layers.
static void wall_cells_at_the_layer_switch_converge(void **) {
    copy_tutorial_files("pitzDaily");
    create_coarse_mesh(3);
    SHELL("mv case/constant/{turbulenceProperties,momentumTransport}");
    SHELL("echo 'nu 3e-5;' >> case/constant/transportProperties");
    RUN(0, LOCKSTEP, "run", "case", "--out", "k-epsilon");
    RUN(0, LOCKSTEP, "run", "case", "--out", "sst", "--set", "coupled.turbulence=k-omega-sst");
}

static void unsupported_input_is_refused(void **) {
    static const char *const ROWS[][2] = {
        {CYCLIC "inlet p 'type fixedJump; patchType cyclic; jump uniform 1;'",
         "0/p:11: patch inlet: the condition fixedJump"},
        {"add 0/U 'boundaryField { sides { type madeUp; } }'",
         "0/U:11: patch sides: the condition madeUp"},
        {"sed -i 's/sides { type empty/\"side.*\" { type madeUp/' 0/U",
         "patch sides: the condition madeUp"},
        {FOUNDATION "add system/fvSchemes 'ddtSchemes { default Euler; }'",
         "fvSchemes:15: ddtSchemes: default Euler"},
        {"sed -i /application/d system/controlDict; add system/fvSchemes 'ddtSchemes { ddt(U) "
         "backward; }'",
         "ddt(U) backward"},
        {FOUNDATION "add system/controlDict 'solver incompressibleVoF;'",
         "solver incompressibleVoF"},
        {"add constant/dynamicMeshDict 'mover { type motionSolver; }'",
         "dynamicMeshDict:1: the entry mover"},
        {FOUNDATION "add constant/fvModels '#includeModel gradP'",
         "fvModels:1: the directive #includeModel gradP"},
        {"add constant/MRFProperties 'rotor { omega 60 [rpm]; }'", "the rotating zone rotor"},
        {FOUNDATION "ras 'viscosityModel powerLaw;'", "viscosityModel powerLaw"},
        {FOUNDATION "add constant/physicalProperties 'viscosityModel CrossPowerLaw;'",
         "CrossPowerLaw"},
        {FOUNDATION "wall epsilon 'lowReCorrection off;'", "lowReCorrection"},
        {FOUNDATION "version 13; ras 'epsilonMin 1;'", "epsilonMin is not read by OpenFOAM 13"},
        {"ras 'nutMaxCoeff 10;'", "RAS/nutMaxCoeff"},
        {"ras 'kEpsilonCoeffs { C1 1.4; } C2 2;'", "RAS/C2"},
        {"ras 'kEpsilonCoeffs { cmu 0.1; }'", "RAS/kEpsilonCoeffs/cmu"},
        {SST "ras 'F3 y;'", "F3 y is not supported"},
        {SST "ras 'F3 maybe;'", "F3 must be on or off"},
        {"inlet U 'type flowRateInletVelocity; volumetricFlowRate 0.1; profile laminarBL;'",
         "profile"},
        {"inlet U 'value nonuniform 0();'", "value has 0 values"},
        {"inlet epsilon 'Cmu 0.1;'", "takes the model's 0.09"},
        {"wall epsilon 'kappa 0.3;'", "takes nut's 0.41"},
        {"version unknown; wall nut 'kappa 0.3;'", "versions differ"},
        {"wall nut 'blending other;'", "blending other"},
        {"add constant/transportProperties 'nu 1 [cP];'",
         "expected the dimensions [0 2 -1 0 0 0 0], found [cP]"},
        {"add constant/transportProperties 'nu 1 [m^2/s s];'", "is not a supported unit"},
        {"add 0/p 'dimensions [pressure];'", "expected the dimensions [0 2 -2"},
        {"add 0/p 'referenceLevel 1; internalField uniform $referenceLevel;'", "referenceLevel"},
        {"add system/fvSchemes 'divSchemes { div(phi,U) Gauss linear upwind; }'",
         "'upwind' is not supported here"},
        {"add system/fvSchemes 'laplacianSchemes { laplacian(DkEff,k) Gauss linear orthogonal; }'",
         "all Laplacians or none"},
        {"add system/fvSchemes 'divSchemes { #ifeq (a b) #endif }'", "the directive #ifeq"},
        {"sed -i 's/type  *wall;/& unknown 1;/' constant/polyMesh/boundary", "upperWall/unknown"},
        {"function_object 'f { type timeActivatedFileUpdate; }'",
         "f of type timeActivatedFileUpdate"},
        {"function_object '#includeFunc scalarTransport(field=k)'", "overwrite a solved field"},
        {FOUNDATION "add system/functions '#includeFunc stopAtClockTime(stopTime=10)'",
         "stopAtClockTime"},
        {"function_object 'f { type forceCoeffs; " FORCE_ENTRIES " patches (wing); }'",
         "no patch or group 'wing'"},
        {"function_object 'f { type forceCoeffs; " FORCE_ENTRIES " coordinateSystem {} }'",
         "coordinateSystem"},
        {"add constant/g 'value (0 -9.81 0);'", "constant/g: the file g"},
        {"add 0/alpha.water ''", "the file alpha.water"},
        {"gzip -k 0/U", "the file U.gz"},
        {"mkdir 0/polyMesh; cp constant/polyMesh/points 0/polyMesh", "a partial mesh"},
    };
    for (size_t row = 0; row < COUNT_OF(ROWS); row++) {
        create_case(ROWS[row][0]);
        Case settings;
        Error error = {};
        case_read("case", 0, nullptr, &settings, &error);
        case_free(&settings);
        if (error.status != STATUS_BAD_INPUT || !strstr(error.message, ROWS[row][1]))
            fail_msg("%s: expected '%s', found '%s'", ROWS[row][0], ROWS[row][1], error.message);
    }
}

static void all_refusals_are_reported_at_once(void **) {
    create_case(
        "for index in $(seq 60); do add system/fvSolution \"unknown$index 1;\"; done; "
        "wall U 'type partialSlip; valueFraction uniform 0.5;'; inlet k 'intensity high; ramp 1;'; "
        "add system/controlDict 'application icoFoam;'; add constant/g ''");
    RUN(2, LOCKSTEP, "run", "case", "--out", "out");
    expect_in_file("stderr", "lockstep: 66 inputs are refused:");
    assert_int_equal(count_in_file("stderr", "\n"), 67);
    expect_in_file("stderr", "case/system/fvSolution:68: the entry unknown60 ");
    expect_in_file("stderr", "case/0/U:11: patch upperWall: the condition partialSlip");
    expect_in_file("stderr", "case/constant/g: ");
    RUN(1, "test", "-e", "out");
}

static void a_mesh_in_a_time_directory_is_used_and_kept(void **) {
    create_case(
        "mv constant/polyMesh coarse; sed -i 's/24 12/30 14/' system/blockMeshDict; blockMesh; "
        "mkdir 1; mv constant/polyMesh 1; mv coarse constant/polyMesh; cp -R 0 2");
    run_lockstep("out");
    assert_int_equal(run_number("out", "cells"), 30 * 14);
    RUN(0, LOCKSTEP, "run", "out", "--out", "continued");
    assert_int_equal(run_number("continued", "cells"), 30 * 14);
    SHELL("echo 'startFrom firstTime;' >> case/system/controlDict");
    run_lockstep("out");
    assert_int_equal(run_number("out", "cells"), CELL_COUNT);
}

static void the_results_of_both_solvers_can_be_continued(void **) {
    create_case(SST "function_object 'f { type pressure; libs (fieldFunctionObjects); mode total; "
                    "result pTotal; rho rhoInf; rhoInf 1; writeControl writeTime; }'; "
                    "inlet U 'speed 1; value uniform ($speed 0 0);'");
    SHELL("cp -R case peer; simpleFoam -case peer; ls peer/*/pTotal");
    RUN(0, LOCKSTEP, "run", "peer", "--out", "first");
    RUN(0, LOCKSTEP, "run", "case", "--out", "second", "--force");
    RUN(0, LOCKSTEP, "run", "second", "--out", "third");
}

// From the columns Time, Cd, Cs, Cl of the last row.
static double read_peer_coefficient(int column) {
    char *table = file_read("peer", "postProcessing/f/0/coefficient.dat");
    assert_non_null(table);
    table[strlen(table) - 1] = '\0';
    char *cursor = strrchr(table, '\n');
    double value = 0;
    for (int index = 0; index <= column; index++)
        value = strtod(cursor, &cursor);
    free(table);
    return value;
}

static void force_coefficients_use_the_reference_values_of_the_case(void **) {
    create_case("function_object 'f { type forceCoeffs; libs (forces); " FORCE_ENTRIES
                " } #includeFunc yPlus'");
    run_simple_foam("peer");
    RUN(0, LOCKSTEP, "run", "case", "--out", "out");
    expect_in_file("stdout", "not evaluated: yPlus");
    expect_near("drag", last_in_history("out", "drag"), read_peer_coefficient(1), 0.01);
    expect_near("lift", last_in_history("out", "lift"), read_peer_coefficient(3), 0.01);
    expect_near("moment", last_in_history("out", "moment_z"), -read_peer_coefficient(5), 0.01);
    create_case("function_object '#includeFunc forceCoeffsIncompressible(patches=(\"upper.*\"), "
                "magUInf=2, lRef=3, "
                "Aref = 0.8, CofR=(1 0 0), dragDir=(0.8 0.6 0), liftDir=(-0.6 0.8 0))'");
    run_lockstep("template");
    RUN(0, "cmp", "out/history.csv", "template/history.csv");
}

static void write_patterns(FILE *stream, const char *patterns) {
    fputs(patterns ? " `" : " All", stream);
    for (const char *cursor = patterns; cursor && *cursor; cursor++)
        *cursor == ' ' ? fputs("` `", stream) : fputc(*cursor, stream);
    fputs(patterns ? "` |" : " |", stream);
}

static void the_manual_has_the_harmless_list(void **) {
    char *manual = file_read(SOURCE_DIRECTORY, "docs/openfoam.md");
    assert_non_null(manual);
    const char *line = strstr(manual, "| Files | Entries | Reason |\n|---|---|---|");
    assert_non_null(line);
    line = strchr(line, '\n') + 1;
    for (const HarmlessInput *row = FOAM_HARMLESS_INPUT; row->files; row++) {
        char expected[1024] = "|";
        FILE *stream = fmemopen(expected, sizeof expected, "a");
        write_patterns(stream, row->files);
        write_patterns(stream, row->entries);
        fclose(stream);
        line = strchr(line, '\n') + 1;
        if (strncmp(line, expected, strlen(expected)) != 0)
            fail_msg("expected the row %s", expected);
    }
    assert_int_equal(strchr(line, '\n')[1], '\n');
    free(manual);
}

int main(void) {
    if (!prepare_openfoam())
        return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        FOAM_TEST(entries_have_the_effect_that_they_have_in_simple_foam),
        FOAM_TEST(equivalent_input_gives_identical_results),
        FOAM_TEST(the_viscosity_ratio_is_bounded),
        FOAM_TEST(wall_cells_at_the_layer_switch_converge),
        FOAM_TEST(unsupported_input_is_refused),
        FOAM_TEST(all_refusals_are_reported_at_once),
        FOAM_TEST(a_mesh_in_a_time_directory_is_used_and_kept),
        FOAM_TEST(the_results_of_both_solvers_can_be_continued),
        FOAM_TEST(force_coefficients_use_the_reference_values_of_the_case),
        cmocka_unit_test(the_manual_has_the_harmless_list),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
