#include "solver/system/gpu_aware.h"

#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

// The guards show only that a query exists; the answer may still be no.
#if defined(MPIX_GPU_SUPPORT_CUDA) || defined(MPIX_GPU_SUPPORT_HIP)
static GpuAware ask_mpich(int kind) {
    int supported = 0;
    if (MPIX_GPU_query_support(kind, &supported) != MPI_SUCCESS)
        return GPU_AWARE_UNKNOWN;
    return supported ? GPU_AWARE_YES : GPU_AWARE_NO;
}
#endif

static GpuAware for_nvidia(void) {
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
    return MPIX_Query_cuda_support() ? GPU_AWARE_YES : GPU_AWARE_NO;
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    return ask_mpich(MPIX_GPU_SUPPORT_CUDA);
#else
    return GPU_AWARE_UNKNOWN;
#endif
}

static GpuAware for_amd(void) {
#if defined(OMPI_HAVE_MPI_EXT_ROCM) && OMPI_HAVE_MPI_EXT_ROCM
    return MPIX_Query_rocm_support() ? GPU_AWARE_YES : GPU_AWARE_NO;
#elif defined(MPIX_GPU_SUPPORT_HIP)
    return ask_mpich(MPIX_GPU_SUPPORT_HIP);
#else
    return GPU_AWARE_UNKNOWN;
#endif
}

GpuAware gpu_aware_mpi(const char *architecture) {
    if (strncmp(architecture, "sm_", 3) == 0)
        return for_nvidia();
    if (strncmp(architecture, "gfx", 3) == 0)
        return for_amd();
    GpuAware nvidia = for_nvidia();
    GpuAware amd = for_amd();
    return nvidia > amd ? nvidia : amd;
}

GpuAware gpu_aware_mpi_everywhere(MPI_Comm comm, const char *architecture) {
    int answer = (int)gpu_aware_mpi(architecture);
    MPI_Allreduce(MPI_IN_PLACE, &answer, 1, MPI_INT, MPI_MIN, comm);
    return (GpuAware)answer;
}

const char *gpu_aware_name(GpuAware answer) {
    static const char *const NAMES[] = {"no", "unknown", "yes"};
    return NAMES[answer];
}
