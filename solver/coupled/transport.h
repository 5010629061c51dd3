// Convection and diffusion of one quantity. The residual has the schemes in full; the matrix has as
// much of them as keeps it diagonally dominant.
#pragma once

#include "solver/coupled/solver.h"

// From the fluxes and the equation's diffusivities, sets the rest of it.
void transport(const Solver *solver, int quantity, const Equation *equation);

// What relaxation adds to a diagonal. It goes by the time that the flow takes to cross the cell,
// and not by the far shorter one that diffusion takes to cross a thin cell.
static inline double inertia(const Solver *solver, const Equation *equation, local_index cell,
                             double relaxation) {
    double pace = solver->speed * solver->volumes.sections[cell];
    return (1 / relaxation - 1) *
           fmax(solver->throughput[cell], fmin(equation->diagonal[cell], pace));
}
