// The model's equations, which are solved one by one after each step of the flow.
#pragma once

#include "solver/coupled/solver.h"

// Collective. Brings the model's variables up to date, and from them the eddy viscosity.
void turbulence_evaluate(Solver *solver);

// Below this, a variable has too little effect for its relative change to matter.
double turbulence_slight_value(const Solver *solver, int equation);

// Collective. `residuals` is [equations]: each one's sum of sizes, over that of its diagonal terms.
// Returns LinearSolve.failure of the first equation that has one, or null.
const char *turbulence_step(Solver *solver, double relaxation, double *residuals);
