// What each rank really got, as the kernel and the GPU's driver tell it.
#pragma once

#include <jansson.h>
#include <mpi.h>

// Collective. Sets `placement` and `placement_flags` in rank 0's record; the others may pass null.
void placement_add_to_record(MPI_Comm comm, json_t *record);
