// Whether MPI takes pointers to a GPU's memory.
#pragma once

#include <mpi.h>

// In this order, so that the least of several answers is what all can count on.
typedef enum { GPU_AWARE_NO, GPU_AWARE_UNKNOWN, GPU_AWARE_YES } GpuAware;

// This rank's answer, after MPI_Init. `architecture` is "sm_NN" or "gfxNNN"; anything else asks
// about either kind.
GpuAware gpu_aware_mpi(const char *architecture);

// Collective: yes only if every rank says so.
GpuAware gpu_aware_mpi_everywhere(MPI_Comm comm, const char *architecture);

// "no", "unknown" or "yes".
const char *gpu_aware_name(GpuAware answer);
