// With placement/drivers.c, the part of CUDA's driver API that LLVM's offload plugin needs to open
// a device and load a solver's code. Device memory is zeroed host memory, and kernels do nothing.
#include <elf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// CUresult, in cuda.h
enum { SUCCESS = 0, INVALID_IMAGE = 200, NOT_FOUND = 500, NOT_SUPPORTED = 801 };

static int handle; // of every context, stream, event, module and function

int cuModuleLoadDataEx(void **module, const Elf64_Ehdr *image) {
    if (memcmp(image->e_ident, ELFMAG, SELFMAG) != 0 || image->e_machine != EM_CUDA ||
        image->e_type != ET_EXEC)
        return INVALID_IMAGE;
    printf("loaded a cubin for sm_%u\n",
           image->e_flags & 0xFF); // the format of CUDA 12 and earlier
    *module = &handle;
    return SUCCESS;
}

int cuMemAlloc_v2(void **memory, size_t bytes) {
    *memory = calloc(1, bytes);
    return SUCCESS;
}

int cuMemFree_v2(void *memory) {
    free(memory);
    return SUCCESS;
}

int cuFuncGetAttribute(int *value) {
    *value = 1024;
    return SUCCESS;
}

int cuGetErrorString(int, const char **text) {
    *text = "error of the mock driver";
    return SUCCESS;
}

// These ignore their other arguments.
#define RETURNS(status, function)                                                                  \
    int function(void) {                                                                           \
        return status;                                                                             \
    }
#define CREATES_HANDLE(function)                                                                   \
    int function(void **result) {                                                                  \
        *result = &handle;                                                                         \
        return SUCCESS;                                                                            \
    }
#define COPIES(function)                                                                           \
    int function(void *destination, const void *source, size_t bytes) {                            \
        memcpy(destination, source, bytes);                                                        \
        return SUCCESS;                                                                            \
    }

COPIES(cuMemcpyDtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)
COPIES(cuMemcpyDtoH_v2)
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyHtoD_v2)
CREATES_HANDLE(cuDevicePrimaryCtxRetain)
CREATES_HANDLE(cuEventCreate)
CREATES_HANDLE(cuModuleGetFunction)
CREATES_HANDLE(cuStreamCreate)
RETURNS(NOT_FOUND, cuModuleGetGlobal_v2)
RETURNS(NOT_SUPPORTED, cuCtxEnablePeerAccess)
RETURNS(NOT_SUPPORTED, cuDeviceCanAccessPeer)
RETURNS(NOT_SUPPORTED, cuMemAllocAsync)
RETURNS(NOT_SUPPORTED, cuMemAllocHost_v2)
RETURNS(NOT_SUPPORTED, cuMemAllocManaged)
RETURNS(NOT_SUPPORTED, cuMemFreeAsync)
RETURNS(NOT_SUPPORTED, cuMemFreeHost)
RETURNS(NOT_SUPPORTED, cuMemcpyPeerAsync)
RETURNS(SUCCESS, cuCtxGetDevice)
RETURNS(SUCCESS, cuCtxGetLimit)
RETURNS(SUCCESS, cuCtxSetCurrent)
RETURNS(SUCCESS, cuCtxSetLimit)
RETURNS(SUCCESS, cuDevicePrimaryCtxGetState)
RETURNS(SUCCESS, cuDevicePrimaryCtxRelease_v2)
RETURNS(SUCCESS, cuDevicePrimaryCtxSetFlags_v2)
RETURNS(SUCCESS, cuDeviceTotalMem_v2)
RETURNS(SUCCESS, cuEventDestroy)
RETURNS(SUCCESS, cuEventRecord)
RETURNS(SUCCESS, cuEventSynchronize)
RETURNS(SUCCESS, cuLaunchKernel)
RETURNS(SUCCESS, cuModuleUnload)
RETURNS(SUCCESS, cuStreamDestroy_v2)
RETURNS(SUCCESS, cuStreamQuery)
RETURNS(SUCCESS, cuStreamSynchronize)
RETURNS(SUCCESS, cuStreamWaitEvent)
