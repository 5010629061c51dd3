// Refuses a case that does not fit the device, with STATUS_NOT_RUN. Ranks that share a device count
// together. Both calls are collective, and pass on the host and where the memory is not known.
#pragma once

#include "solver/simulation/simulation.h"

// Before the operators are built: as if every cell had the smallest stencils that its scheme takes.
bool capacity_check_mesh(const Simulation *simulation, Error *error);
// With the real stencils, before anything is allocated.
bool capacity_check_plan(const Simulation *simulation, const LayoutPlan *plan, Error *error);
