// The roofline's ceilings: what all ranks at once get from their own cores or devices.
#pragma once

#include <jansson.h>
#include <mpi.h>

// Collective. Free the solver's storage first: this takes an array far larger than the caches.
json_t *ceilings_measure(MPI_Comm comm);
