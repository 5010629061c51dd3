// Boundary conditions. Each makes a face's value a mix of a given one and the cell's.
#pragma once

#include "solver/coupled/solver.h"

// Collective. Turns speeds and flow rates into velocities, and finds what fixes the pressure.
bool conditions_prepare(Solver *solver, Error *error);

// Sets Variable.outer and .fixed, from the cells and from the outer values of earlier quantities.
// The eddy viscosity's own laws are left to the turbulence.
void conditions_apply(const Solver *solver, int quantity);
