// One stage of a step, on all ranks.
#pragma once

#include "solver/simulation/simulation.h"

static inline void pass_point(Simulation *simulation, TracePoint point) {
    if (simulation->on_point)
        simulation->on_point(simulation, point);
}

// Leaves the polynomials of the current averages, and the fluxes that they give at `time`.
void stage_find_fluxes(Simulation *simulation, double time);

// Lowers the order where the stage would not be admissible and finds those fluxes again, until it
// is or nothing is left to lower.
void stage_cascade(Simulation *simulation, int stage, double step, double time);
