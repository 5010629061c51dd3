// The few declarations that are needed stand here, so that building needs neither vendor's headers.
// The libraries stay open: the OpenMP runtime uses them too.
#include "solver/system/gpu.h"

#include <dlfcn.h>
#include <stdint.h>

// CUdevice_attribute, in cuda.h
enum { CUDA_COMPUTE_MAJOR = 75, CUDA_COMPUTE_MINOR = 76 };

static void list_cuda(GpuList *list) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver)
        return;
    int (*start)(unsigned) = dlsym(driver, "cuInit");
    int (*get)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*get_address)(char *, int, int) = dlsym(driver, "cuDeviceGetPCIBusId");
    int (*get_name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
    int (*get_attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    if (!start || !get || !get_address || !get_name || !get_attribute || start(0) != 0)
        return;
    for (int device = 0; list->count < MOST_GPUS && get(&device, list->count) == 0;) {
        GpuIdentity *gpu = &list->gpus[list->count++];
        char address[32] = "";
        int major = 0;
        int minor = 0;
        get_address(address, sizeof address - 1, device);
        get_name(gpu->model, sizeof gpu->model - 1, device);
        get_attribute(&major, CUDA_COMPUTE_MAJOR, device);
        get_attribute(&minor, CUDA_COMPUTE_MINOR, device);
        gpu->pci = pci_address_parse(address);
        snprintf(gpu->architecture, sizeof gpu->architecture, "sm_%d%d", major, minor);
    }
}

// hsa_agent_info_t and hsa_device_type_t, in hsa.h, and hsa_amd_agent_info_t, in hsa_ext_amd.h
enum { HSA_NAME = 0, HSA_DEVICE = 17, HSA_DEVICE_GPU = 1 };
enum {
    HSA_BDFID = 0xA006,
    HSA_PRODUCT_NAME = 0xA009,
    HSA_DOMAIN = 0xA00F,
    HSA_MEMORY_AVAIL = 0xA015
};

typedef struct {
    uint64_t handle;
} HsaAgent;

typedef struct {
    int (*get_info)(HsaAgent, int, void *);
    GpuList *list;
} HsaVisit;

static int add_hsa_agent(HsaAgent agent, void *data) {
    const HsaVisit *visit = data;
    int kind = 0;
    visit->get_info(agent, HSA_DEVICE, &kind);
    if (kind != HSA_DEVICE_GPU || visit->list->count == MOST_GPUS)
        return 0;
    GpuIdentity *gpu = &visit->list->gpus[visit->list->count++];
    visit->get_info(agent, HSA_NAME, gpu->architecture); // both names take 64 bytes
    visit->get_info(agent, HSA_PRODUCT_NAME, gpu->model);
    visit->get_info(agent, HSA_MEMORY_AVAIL, &gpu->free_bytes);
    uint32_t place = 0;
    uint32_t domain = 0;
    visit->get_info(agent, HSA_DOMAIN, &domain);
    if (visit->get_info(agent, HSA_BDFID, &place) == 0)
        gpu->pci = pci_address(domain, place >> 8, place >> 3, place);
    return 0;
}

// Not HIP: OpenMP runs on HSA, which does not heed HIP_VISIBLE_DEVICES.
static void list_hsa(GpuList *list) {
    void *runtime = dlopen("libhsa-runtime64.so.1", RTLD_LAZY);
    if (!runtime)
        return;
    int (*start)(void) = dlsym(runtime, "hsa_init");
    int (*stop)(void) = dlsym(runtime, "hsa_shut_down"); // it counts its users
    int (*each_agent)(int (*)(HsaAgent, void *), void *) = dlsym(runtime, "hsa_iterate_agents");
    HsaVisit visit = {dlsym(runtime, "hsa_agent_get_info"), list};
    if (!start || !stop || !each_agent || !visit.get_info || start() != 0)
        return;
    each_agent(add_hsa_agent, &visit);
    stop();
}

GpuList gpus_list(const char *architecture) {
    GpuList list = {};
    if (strncmp(architecture, "sm_", 3) == 0)
        list_cuda(&list);
    else if (strncmp(architecture, "gfx", 3) == 0)
        list_hsa(&list);
    return list;
}

GpuIdentity *gpu_in_use(void) {
    static GpuIdentity gpu;
    return &gpu;
}

uint64_t gpu_free_bytes(void) {
    const GpuIdentity *gpu = gpu_in_use();
    if (strncmp(gpu->architecture, "sm_", 3) != 0)
        return gpu->free_bytes;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int (*ask)(size_t *, size_t *) = driver ? dlsym(driver, "cuMemGetInfo_v2") : nullptr;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    return ask && ask(&free_bytes, &total_bytes) == 0 ? free_bytes : 0;
}

void gpu_select_polling_wait(void) {
    enum { CUDA_SCHEDULE_SPIN = 1 }; // CU_CTX_SCHED_SPIN, in cuda.h
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!driver)
        return;
    int (*get_device)(int *) = dlsym(driver, "cuCtxGetDevice");
    int (*set_flags)(int, unsigned) = dlsym(driver, "cuDevicePrimaryCtxSetFlags_v2");
    int device = 0;
    if (get_device && set_flags && get_device(&device) == 0)
        set_flags(device, CUDA_SCHEDULE_SPIN);
}
