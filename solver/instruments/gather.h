// Figures of all ranks, as JSON lists in rank order. Collective; only rank 0's list has entries.
#pragma once

#include <jansson.h>
#include <mpi.h>
#include <stdint.h>

// [ranks]
json_t *gather_counts(MPI_Comm comm, int64_t count);
// [ranks][count], where ranks may differ in `count`.
json_t *gather_lists(MPI_Comm comm, const double *values, int count);

double comm_sum_real(MPI_Comm comm, double value);
// The ranks that share this one's memory. Release with MPI_Comm_free.
MPI_Comm comm_of_node(MPI_Comm comm);
