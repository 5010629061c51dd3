// Whether the flow that a run starts from solves its case, so that errors can be measured.
#pragma once

#include "solver/simulation/simulation.h"

// Collective. A built-in flow must also agree with the periods and the boundary conditions of the
// mesh; if it does not, rank 0 prints a note with the cause.
bool check_exact_solution(const Simulation *simulation);
