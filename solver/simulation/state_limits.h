// Two checks of the solution against the state that it started from: whether it has changed by more
// than rounding error, and whether it is still within physical bounds. All calls are collective.
#pragma once

#include "solver/simulation/diagnostics.h"

// [owned cells][variables]. Release with free().
double *copy_current_state(Simulation *simulation);

// The maximum over cells and variables of abs(current - reference), each over the variable's
// largest magnitude. `reference` is from copy_current_state.
double compute_state_change(Simulation *simulation, const double *reference);

typedef struct {
    double density, energy; // the largest that the initial state and the boundaries supply
    bool has_source_rates;  // they are computed when first needed
    double mass_source_rate, energy_source_rate; // mean magnitudes, per volume and time
} PhysicalBounds;

// Raises the bounds, which start zeroed, to cover the current state and the boundary conditions.
void physical_bounds_extend(PhysicalBounds *bounds, Simulation *simulation);

// Fails if the mean density or energy of the state at `step` exceeds what shocks, walls and sources
// could make of the bounds, or if the mass of a scalar is not finite.
bool physical_bounds_check(PhysicalBounds *bounds, const Simulation *simulation,
                           const VolumeMeans *means, int64_t step, Error *error);
