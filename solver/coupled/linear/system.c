#include "solver/coupled/linear/system.h"

#include <stdlib.h>

#include "solver/base/memory.h"

static PetscErrorCode apply_multigrid(PC preconditioner, Vec right, Vec solution) {
    System *system = nullptr;
    const double *given = nullptr;
    double *result = nullptr;
    PETSC(PCShellGetContext(preconditioner, (void *)&system));
    PETSC(VecGetArrayRead(right, &given));
    PETSC(VecGetArrayWrite(solution, &result));
    multigrid_apply(system->multigrid, given, result);
    PETSC(VecRestoreArrayWrite(solution, &result));
    PETSC(VecRestoreArrayRead(right, &given));
    return 0;
}

// Each step of the outer iteration needs only a rough solution.
static System *system_create(const Pattern *pattern, int size, KSPType method,
                             int most_iterations) {
    System *system = NEW(System, 1);
    system->matrix = matrix_create(pattern, size);
    PetscInt rows = pattern->rows * size;
    PETSC(VecCreateMPIWithArray(pattern->comm, size, rows, PETSC_DECIDE, nullptr, &system->right));
    PETSC(
        VecCreateMPIWithArray(pattern->comm, size, rows, PETSC_DECIDE, nullptr, &system->solution));
    PETSC(KSPCreate(pattern->comm, &system->krylov));
    PETSC(KSPSetOperators(system->krylov, system->matrix.whole, system->matrix.whole));
    PETSC(KSPSetType(system->krylov, method));
    PETSC(KSPSetTolerances(system->krylov, 0.1, 0, PETSC_DEFAULT, most_iterations));
    PETSC(KSPSetResidualHistory(system->krylov, nullptr, 1, PETSC_TRUE)); // the initial norm
    PETSC(KSPGMRESSetRestart(system->krylov, most_iterations));
    return system;
}

static void default_option(const char *name, const char *value) {
    PetscBool given = PETSC_FALSE;
    PETSC(PetscOptionsHasName(nullptr, nullptr, name, &given));
    if (!given)
        PETSC(PetscOptionsSetValue(nullptr, name, value));
}

// An upper block factorisation. The Schur complement is taken with the inverse of the momentum's
// diagonal, and each block gets one cycle of algebraic multigrid.
static void choose_schur(PC preconditioner, int size) {
    static const PetscInt COMPONENTS[] = {0, 1, 2, 3};
    PETSC(PCSetType(preconditioner, PCFIELDSPLIT));
    PETSC(PCFieldSplitSetBlockSize(preconditioner, size));
    PETSC(PCFieldSplitSetFields(preconditioner, "velocity", size - 1, COMPONENTS, COMPONENTS));
    PETSC(PCFieldSplitSetFields(preconditioner, "pressure", 1, COMPONENTS + size - 1,
                                COMPONENTS + size - 1));
    PETSC(PCFieldSplitSetType(preconditioner, PC_COMPOSITE_SCHUR));
    PETSC(PCFieldSplitSetSchurFactType(preconditioner, PC_FIELDSPLIT_SCHUR_FACT_UPPER));
    PETSC(PCFieldSplitSetSchurPre(preconditioner, PC_FIELDSPLIT_SCHUR_PRE_SELFP, nullptr));
    const char *multigrid = PetscDefined(HAVE_HYPRE) ? "hypre" : PCGAMG;
    default_option("-fieldsplit_velocity_ksp_type", KSPPREONLY);
    default_option("-fieldsplit_velocity_pc_type", multigrid);
    default_option("-fieldsplit_pressure_ksp_type", KSPPREONLY);
    default_option("-fieldsplit_pressure_pc_type", multigrid);
}

System *system_for_flow(const Pattern *pattern, const double *strengths, int size,
                        Preconditioner preconditioner) {
    bool schur = preconditioner == PRECONDITIONER_SCHUR;
    System *system = system_create(pattern, size, KSPFGMRES, schur ? 100 : 10);
    PC chosen = nullptr;
    PETSC(KSPGetPC(system->krylov, &chosen));
    if (schur)
        choose_schur(chosen, size);
    else
        PETSC(PCSetType(chosen, PCSHELL));
    // The operators must be final before KSPSetFromOptions, which chooses a factorization for the
    // type of the matrix.
    char type[64] = "";
    PETSC(PetscOptionsGetString(nullptr, nullptr, "-pc_type", type, sizeof type, nullptr));
    if (type[0])
        PETSC(PCSetType(chosen, type));
    PetscBool own = PETSC_FALSE;
    PETSC(PetscObjectTypeCompare((PetscObject)chosen, PCSHELL, &own));
    if (own) {
        system->multigrid = multigrid_create(pattern, strengths, size);
        PETSC(PCShellSetName(chosen, "aggregation multigrid"));
        PETSC(PCShellSetContext(chosen, system));
        PETSC(PCShellSetApply(chosen, apply_multigrid));
    } else {
        PETSC(MatConvert(system->matrix.whole, MATAIJ, MAT_INITIAL_MATRIX, &system->by_points));
        PETSC(KSPSetOperators(system->krylov, system->matrix.whole, system->by_points));
    }
    PETSC(KSPSetFromOptions(system->krylov));
    return system;
}

// PETSc's default preconditioner is ILU(0) on each rank.
System *system_for_scalar(const Pattern *pattern) {
    System *system = system_create(pattern, 1, KSPGMRES, 10);
    PETSC(KSPSetOptionsPrefix(system->krylov, "turbulence_"));
    PETSC(KSPSetFromOptions(system->krylov));
    return system;
}

void system_clear(System *system) {
    PETSC(MatZeroEntries(system->matrix.whole));
    matrix_open(&system->matrix);
}

void system_prepare(System *system) {
    if (system->multigrid)
        multigrid_update(system->multigrid, &system->matrix);
    matrix_close(&system->matrix);
    if (system->by_points)
        PETSC(MatConvert(system->matrix.whole, MATAIJ, MAT_REUSE_MATRIX, &system->by_points));
    PETSC(KSPSetUp(system->krylov));
}

static const char *find_failure(const System *system) {
    static constexpr double MAX_RESIDUAL_RATIO = 0.999;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PETSC(KSPGetConvergedReason(system->krylov, &reason));
    if (reason != KSP_DIVERGED_ITS)
        return reason < 0 ? KSPConvergedReasons[reason] : nullptr;
    const PetscReal *initial_norm = nullptr;
    PetscInt norm_count = 0;
    PetscReal final_norm = 0;
    PETSC(KSPGetResidualHistory(system->krylov, &initial_norm, &norm_count));
    PETSC(KSPGetResidualNorm(system->krylov, &final_norm));
    return norm_count == 0 || final_norm <= MAX_RESIDUAL_RATIO * *initial_norm
               ? nullptr
               : "DIVERGED_ITS, without a decrease of the residual";
}

LinearSolve system_solve(System *system, const double *right, double *solution) {
    PETSC(VecPlaceArray(system->right, right));
    PETSC(VecPlaceArray(system->solution, solution));
    PETSC(KSPSolve(system->krylov, system->right, system->solution));
    PETSC(VecResetArray(system->right));
    PETSC(VecResetArray(system->solution));
    PetscInt iterations = 0;
    PETSC(KSPGetIterationNumber(system->krylov, &iterations));
    return (LinearSolve){(int)iterations, find_failure(system)};
}

void system_free(System *system) {
    if (!system)
        return;
    PETSC(KSPDestroy(&system->krylov));
    PETSC(VecDestroy(&system->right));
    PETSC(VecDestroy(&system->solution));
    PETSC(MatDestroy(&system->by_points));
    multigrid_free(system->multigrid);
    matrix_free(&system->matrix);
    free(system);
}
