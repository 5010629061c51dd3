// A matrix with its Krylov solver. PETSc's options override what is set here; those of a scalar
// system start with -turbulence_. All calls are collective.
#pragma once

#include <petscksp.h>

#include "solver/case/coupled.h"
#include "solver/coupled/linear/multigrid.h"

typedef struct {
    Matrix matrix;
    Mat by_points; // a copy without blocks, for the preconditioners that need one; or null
    Multigrid *multigrid;
    KSP krylov;
    Vec right, solution;
} System;

// For velocity and pressure. `strengths` is as for multigrid_create.
System *system_for_flow(const Pattern *pattern, const double *strengths, int size,
                        Preconditioner preconditioner);
System *system_for_scalar(const Pattern *pattern);

// Zeroes the matrix and opens it.
void system_clear(System *system);
// Closes it, and prepares the preconditioner.
void system_prepare(System *system);

typedef struct {
    int iterations;
    const char *failure; // PETSc's name of the cause, or null
} LinearSolve;

// Both are [rows][size]. Reaching the iteration limit is a failure only if the residual has not
// decreased.
LinearSolve system_solve(System *system, const double *right, double *solution);
void system_free(System *system);
