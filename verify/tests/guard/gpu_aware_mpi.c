// With MEMORY_GUARD_GPU_AWARE_MPI set, the MPI calls of a halo exchange may access device memory,
// as those of a GPU-aware MPI do. Without it, a device pointer that is passed to MPI faults.
#include <mpi.h>
#include <stdlib.h>

#include "verify/tests/guard/guard.h"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define WITH_DEVICE_ACCESS(function, parameters, arguments)                                        \
    EXPORT int function parameters {                                                               \
        if (!getenv("MEMORY_GUARD_GPU_AWARE_MPI"))                                                 \
            return NEXT(function) arguments;                                                       \
        device_memory_unprotect();                                                                 \
        int status = NEXT(function) arguments;                                                     \
        device_memory_protect();                                                                   \
        return status;                                                                             \
    }

WITH_DEVICE_ACCESS(MPI_Isend,
                   (const void *buffer, int count, MPI_Datatype type, int rank, int tag,
                    MPI_Comm communicator, MPI_Request *request),
                   (buffer, count, type, rank, tag, communicator, request))
WITH_DEVICE_ACCESS(MPI_Irecv,
                   (void *buffer, int count, MPI_Datatype type, int rank, int tag,
                    MPI_Comm communicator, MPI_Request *request),
                   (buffer, count, type, rank, tag, communicator, request))
WITH_DEVICE_ACCESS(MPI_Testall,
                   (int count, MPI_Request requests[], int *is_complete, MPI_Status *statuses),
                   (count, requests, is_complete, statuses))
WITH_DEVICE_ACCESS(MPI_Waitall, (int count, MPI_Request requests[], MPI_Status *statuses),
                   (count, requests, statuses))
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
