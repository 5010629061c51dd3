// Run by CMake while it configures. Prints the architecture of each local GPU and, if one is
// NVIDIA's, "cuda" with the driver's major CUDA version. Fails if NVIDIA's driver is unusable.
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#include "solver/system/gpu.h"

// CUresult, in cuda.h
enum { CUDA_SUCCESS = 0, CUDA_ERROR_STUB_LIBRARY = 34, CUDA_ERROR_NO_DEVICE = 100 };

static int print_architectures(const char *prefix) {
    GpuList list = gpus_list(prefix);
    for (int index = 0; index < list.count; index++)
        puts(list.gpus[index].architecture);
    return list.count;
}

static void print_cuda_version(void *driver) {
    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int version = 0;
    if (get_version && get_version(&version) == CUDA_SUCCESS)
        printf("cuda %d\n", version / 1000);
}

// For a machine on which CUDA lists no GPU. Returns false if that is due to a faulty installation.
// The driver's libraries without a device, as on a login node, are not a fault.
static bool check_cuda_driver(void *driver) {
    int (*initialize)(unsigned) = driver ? dlsym(driver, "cuInit") : nullptr;
    int status = initialize ? initialize(0) : CUDA_ERROR_STUB_LIBRARY;
    if (status == CUDA_SUCCESS || status == CUDA_ERROR_NO_DEVICE)
        return true;
    if (status != CUDA_ERROR_STUB_LIBRARY) {
        fprintf(stderr,
                "NVIDIA's driver is installed, but cuInit returned error %d. Check that nvidia-smi "
                "works; a driver update needs a reboot.\n",
                status);
        return false;
    }
    if (access("/dev/nvidiactl", F_OK) != 0)
        return true;
    fputs(
        "/dev/nvidiactl exists, but libcuda.so.1 is missing or is the toolkit's stub. Install the "
        "driver's libraries, and remove any stubs directory from LD_LIBRARY_PATH.\n",
        stderr);
    return false;
}

int main(void) {
    print_architectures("gfx");
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (print_architectures("sm_") == 0 || !driver)
        return check_cuda_driver(driver) ? 0 : 1;
    print_cuda_version(driver);
    return 0;
}
