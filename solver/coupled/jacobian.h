// The linear system of a step: an approximate Jacobian of momentum and mass, and their residuals.
#pragma once

#include "solver/coupled/solver.h"

// Both use the last evaluation. With `newton`, the matrix knows that the fluxes follow the
// velocity.
void jacobian_assemble(const Solver *solver, double relaxation, bool newton);
void jacobian_set_right(const Solver *solver);
