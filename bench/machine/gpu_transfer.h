// With MPICH_GPU_SUPPORT_ENABLED=1, Cray MPICH aborts in MPI_Init unless its GPU transfer library
// (libmpi_gtl_hsa or libmpi_gtl_cuda) is loaded. Source: the OLCF's Frontier user guide.
#pragma once

#include "bench/machine/machine.h"

// Fails with STATUS_NOT_RUN if the GPU solver at `solver_path`, of `variant`, would abort that way.
bool check_gpu_transfer_library(const Machine *machine, const char *variant,
                                const char *solver_path, Error *error);
