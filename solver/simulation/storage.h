// Puts a discretised case into this variant's storage, where the kernels run.
#pragma once

#include "solver/simulation/simulation.h"

// Sets simulation->store, and the blocks and mirrors that go with it.
// `sources` is the result of flow_sources.
// Collective. Fails, and allocates nothing, if the device is too small.
bool storage_create(Simulation *simulation, const double *sources, Error *error);
void storage_free(Simulation *simulation);

// Of Store.point_fluxes.
size_t point_flux_bytes(const Simulation *simulation);
