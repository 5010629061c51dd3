// What must not change the coupled solver's answer, how it fails, and its place in the harness.
#include "verify/tests/coupled/support.h"

#define SMALL_CAVITY                                                                               \
    LOCKSTEP, "run", "cavity", "--force", "--set", "mesh.cells=2304", "--set",                     \
        "flow.reynolds=400", WITH_CELLS

static void expect_same_answer(const char *option, const char *value) {
    RUN(0, SMALL_CAVITY, "--out", "other", option, value);
    expect_in_file("other/run.json", "\"stop_reason\": \"residual\"");
    double gap = largest_gap("first", "other");
    print_message("%s %s: %.1e apart, %.0f steps against %.0f\n", option, value, gap,
                  run_number("other", "steps"), run_number("first", "steps"));
    assert_true(gap < 1e-8);
}

static void the_answer_does_not_depend_on_ranks(void **) {
    RUN(0, SMALL_CAVITY, "--out", "first");
    RUN(3, SMALL_CAVITY, "--out", "early", "--set", "time.steps=5");
    assert_true(largest_gap("first", "early") > 1e-4);
    expect_in_file("stdout", "NOT converged");
    static const char *const RANKS[] = {"2", "5"};
    for (int at = 0; at < 2; at++) {
        expect_same_answer("--ranks", RANKS[at]);
        assert_true(run_number("other", "steps") <= 1.5 * run_number("first", "steps"));
        assert_true(coupled_number("other", "krylov_iterations") <=
                    1.5 * coupled_number("first", "krylov_iterations"));
    }
    RUN(0, SMALL_CAVITY, "--out", "again", "--ranks", "5");
    RUN(0, "cmp", "again/cells.csv", "other/cells.csv");
}

static void a_rank_may_have_no_cells(void **) {
    RUN(0, SMALL_CAVITY, "--out", "first", "--set", "mesh.cells=4");
    RUN(0, SMALL_CAVITY, "--out", "other", "--set", "mesh.cells=4", "--ranks", "5");
    assert_true(largest_gap("first", "other") < 1e-8);
}

static void the_answer_does_not_depend_on_the_path_to_it(void **) {
    RUN(0, SMALL_CAVITY, "--out", "first");
    expect_same_answer("--set", "coupled.relaxation=0.95");
    expect_same_answer("--set", "coupled.relaxation=0.7");
    expect_same_answer("--set", "coupled.preconditioner=schur");
    RUN(0, SMALL_CAVITY, "--out", "split", "--set", "coupled.preconditioner=schur", "--ranks", "2");
    assert_true(largest_gap("first", "split") < 1e-8);
    expect_same_answer("--set", "coupled.options=-pc_type lu");
    assert_true(coupled_number("other", "krylov_iterations") <= run_number("other", "steps"));
}

// A Richardson step a million times too long stands for any cause.
static void divergence_is_named_and_the_last_sound_state_kept(void **) {
    const char *options = "coupled.options=-ksp_type richardson -ksp_richardson_scale 1e6 "
                          "-ksp_max_it 1 -ksp_convergence_test skip";
    RUN(3, SMALL_CAVITY, "--out", "out", "--set", options);
    expect_message("U is out of all bounds in cell");
    expect_message("at position");
    RUN(0, SMALL_CAVITY, "--out", "start", "--set", "time.steps=0", NO_TOLERANCE);
    assert_true(largest_gap("start", "out") < 1e-12);
}

static void petsc_takes_no_options_that_the_record_lacks(void **) {
    write_file(".petscrc", "-ksp_monitor\n");
    RUN(0, SMALL_CAVITY, "--out", "out", "--set", "time.steps=1", NO_TOLERANCE);
    expect_not_in_file("stdout", "KSP Residual");
    expect_not_in_file("stdout", "Option left");
    RUN(0, "env", "PETSC_OPTIONS=-ksp_monitor", SMALL_CAVITY, "--out", "out", "--set",
        "time.steps=1", NO_TOLERANCE);
    expect_in_file("stdout", "KSP Residual");
    expect_in_file("out/run.json", "-ksp_monitor");
}

#define TINY_CAVITY LOCKSTEP, "run", "cavity", "--force", "--set", "mesh.cells=64", "--out", "out"

static void bad_petsc_options_are_refused_before_results_are_removed(void **) {
    static const char *const CASES[][2] = {
        {"coupled.options=-ksp_rtoll 0.01", "do not use -ksp_rtoll"},
        {"coupled.options=-turbulence_ksp_rtol 0.01", "do not use -turbulence_ksp_rtol"},
        {"coupled.options=-log_view", "do not use -log_view"},
        {"coupled.options=ksp_monitor", "'ksp_monitor' is neither an option"},
        {"coupled.options=-pc_type unknown", "fails in PETSc"},
        {"coupled.options=-pc_type asm -sub_pc_type unknown", "fails in PETSc"},
    };
    RUN(0, TINY_CAVITY);
    RUN(0, "cp", "-R", "out", "expected");
    for (size_t index = 0; index < sizeof CASES / sizeof *CASES; index++) {
        RUN(2, TINY_CAVITY, "--set", CASES[index][0]);
        expect_message(CASES[index][1]);
        RUN(0, "diff", "-r", "-x", ".lockstep-manifest", "expected", "out");
    }
    // The trial step leaves no trace in the result, and options that a solve reads are accepted.
    RUN(0, TINY_CAVITY, "--set", "coupled.options=-ksp_rtol 0.1");
    RUN(0, "cmp", "expected/history.csv", "out/history.csv");
    RUN(0, TINY_CAVITY, "--ranks", "2", "--set", "coupled.options=-pc_type asm -sub_pc_type lu");
}

static void a_factorization_gets_the_matrix_type_that_it_was_chosen_for(void **) {
    RUN(0, TINY_CAVITY, "--ranks", "2", "--set",
        "coupled.options=-pc_type lu -pc_factor_mat_solver_type mumps");
    assert_true(coupled_number("out", "krylov_iterations") <= run_number("out", "steps"));
}

static void keys_of_the_other_solver_are_refused(void **) {
    RUN(2, SMALL_CAVITY, "--set", "scheme.order=5");
    expect_message("scheme.order");
    RUN(2, LOCKSTEP, "run", "tgv", "--set", "coupled.relaxation=0.5");
    expect_message("coupled.relaxation");
}

static void a_study_sweeps_it_and_says_how_it_was_compared(void **) {
    write_file("study.ini", "[sizes]\ncase = cavity\nflow.reynolds = 100\nmesh.cells = 400, "
                            "1600\nranks = 1, 2\nrepeats = 2\n");
    RUN(0, LOCKSTEP, "bench", "study.ini", "--out", "out");
    expect_in_file("stdout", "compared by tolerance across rank counts");
    expect_in_file("out/report.html", "compared by tolerance across rank counts");
    expect_in_file("out/report.html", "krylov");
    expect_in_file("out/figures/caches.dat", "L2");
    RUN(0, LOCKSTEP, "verify", "study.ini", "--out", "verified");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_answer_does_not_depend_on_ranks),
        SCRATCH_TEST(the_answer_does_not_depend_on_the_path_to_it),
        SCRATCH_TEST(a_rank_may_have_no_cells),
        SCRATCH_TEST(divergence_is_named_and_the_last_sound_state_kept),
        SCRATCH_TEST(petsc_takes_no_options_that_the_record_lacks),
        SCRATCH_TEST(bad_petsc_options_are_refused_before_results_are_removed),
        SCRATCH_TEST(a_factorization_gets_the_matrix_type_that_it_was_chosen_for),
        SCRATCH_TEST(keys_of_the_other_solver_are_refused),
        SCRATCH_TEST(a_study_sweeps_it_and_says_how_it_was_compared),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
