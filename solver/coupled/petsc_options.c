#include "solver/coupled/petsc_options.h"

#include <stdio.h>

#include "solver/base/collective.h"
#include "solver/base/refusals.h"
#include "solver/coupled/iteration.h"

// `context` is the Case. PETSc cannot continue after an error, which only some ranks may have.
static PetscErrorCode abort_as_bad_input(MPI_Comm, int, const char *function, const char *,
                                         PetscErrorCode code, PetscErrorType, const char *message,
                                         void *context) {
    const Case *settings = context;
    Error error = {};
    error_set_at(&error, settings->path, 0, "coupled.options = %s fails in PETSc's %s: %s",
                 settings->coupled.options, function, message);
    MPI_Abort(PETSC_COMM_WORLD, error_report(&error));
    return code;
}

// PETSc skips a word that is neither an option nor the value of one.
static void refuse_stray_words(const Case *settings, RefusalList *refusals) {
    PetscToken tokenizer = nullptr;
    PETSC(PetscTokenCreate(settings->coupled.options, ' ', &tokenizer));
    PetscBool is_option = PETSC_FALSE;
    while (true) {
        char *word = nullptr;
        PETSC(PetscTokenFind(tokenizer, &word));
        if (!word)
            break;
        bool follows_option = is_option;
        PETSC(PetscOptionsValidKey(word, &is_option));
        if (!is_option && !follows_option && *word)
            refusals_add(refusals, settings->path, 0,
                         "coupled.options: '%s' is neither an option, which starts with '-', nor "
                         "the value of one",
                         word);
    }
    PETSC(PetscTokenDestroy(&tokenizer));
}

// An option counts as used if any rank has read it.
static void refuse_unused_options(MPI_Comm comm, const Case *settings, RefusalList *refusals) {
    PetscOptions case_options = nullptr;
    PETSC(PetscOptionsCreate(&case_options));
    PETSC(PetscOptionsInsertString(case_options, settings->coupled.options));
    PetscInt count = 0;
    char **names = nullptr;
    char **values = nullptr;
    PETSC(PetscOptionsLeftGet(case_options, &count, &names, &values));
    for (PetscInt index = 0; index < count; index++) {
        PetscBool is_used = PETSC_FALSE;
        PETSC(PetscOptionsUsed(nullptr, names[index], &is_used));
        if (comm_sum(comm, is_used) == 0)
            refusals_add(refusals, settings->path, 0,
                         "coupled.options: the linear solvers do not use -%s; check its spelling "
                         "and prefix, or set PETSC_OPTIONS for a global option such as -log_view",
                         names[index]);
    }
    PETSC(PetscOptionsLeftRestore(case_options, &count, &names, &values));
    PETSC(PetscOptionsDestroy(&case_options));
}

// Returns whether a step reached all linear solves. If none does, the run itself reports why.
static bool take_trial_step(Solver *solver) {
    Iteration iteration = iteration_start(solver);
    bool can_continue = true;
    while (can_continue && iteration.steps == iteration.setbacks)
        can_continue = iteration_step(&iteration, &(Error){});
    iteration_free(&iteration);
    return can_continue;
}

bool apply_petsc_options(MPI_Comm comm, const Case *settings, Error *error) {
    if (!settings->coupled.options[0])
        return true;
    if (comm_rank(comm) == 0) {
        puts("checking coupled.options in a trial step");
        fflush(stdout);
    }
    PETSC(PetscPushErrorHandler(abort_as_bad_input, (void *)settings));
    PETSC(PetscOptionsInsertString(nullptr, settings->coupled.options));
    Solver *solver = solver_create(comm, settings, error);
    bool has_solver = solver != nullptr;
    RefusalList refusals = {};
    if (has_solver) {
        bool has_solved = take_trial_step(solver);
        solver_free(solver);
        refuse_stray_words(settings, &refusals);
        if (has_solved)
            refuse_unused_options(comm, settings, &refusals);
    }
    PETSC(PetscPopErrorHandler());
    if (has_solver && refusals_finish(&refusals, error))
        return true;
    PETSC(PetscOptionsClear(nullptr)); // PetscFinalize would abort on a refused -log_view
    return false;
}
