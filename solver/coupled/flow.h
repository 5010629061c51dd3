// The equations of momentum and mass. All that they use follows from the cells' values alone, so
// the solution depends neither on relaxation nor on the way there.
#pragma once

#include "solver/coupled/solver.h"

// Collective. Sets the fluxes, `momentum` and `mass_gains`.
void flow_evaluate(Solver *solver);

// What the pressure and the stress push on an outer face, per density, as last evaluated.
Vector3 flow_force(const Solver *solver, local_index face);

// Collective. Takes `correction` from the velocity and the pressure, and from the fluxes what the
// matrix said that it would do to them. They then conserve mass as well as the system was solved.
void flow_correct(Solver *solver);

// `scale` times what an inner face's flux gains for each unit by which the pressure falls across
// it.
static inline double inner_leak(const Solver *solver, const InnerFace *face, double scale) {
    return scale * between(face, solver->mobility) * face->conductance;
}

// Of a cell's flux through an outer face, for each unit by which its pressure rises.
static inline double outer_leak(const Solver *solver, local_index at) {
    const OuterFace *face = &solver->volumes.outer[at];
    return solver->variables[PRESSURE].fixed[at] * solver->mobility[face->cell] * face->size /
           face->distance;
}
