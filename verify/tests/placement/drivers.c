// Both vendors' calls, for a node whose GPUs are on the PCI buses that the test's BUSES lists.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count(void) {
    const char *buses = getenv("BUSES"); // "c1 c6"
    return buses ? ((int)strlen(buses) + 1) / 3 : 0;
}

static unsigned bus_of(uint64_t device) {
    const char *buses = getenv("BUSES");
    return buses ? (unsigned)strtoul(buses + 3 * device, nullptr, 16) : 0;
}

static int get_setting(const char *variable, int default_value) {
    const char *value = getenv(variable);
    return value ? (int)strtol(value, nullptr, 10) : default_value;
}

int cuInit(unsigned) {
    return get_setting("MOCK_CUDA_INIT_STATUS", 0);
}

int cuDriverGetVersion(int *version) {
    *version = get_setting("MOCK_CUDA_DRIVER_VERSION", 13000);
    return 0;
}

int cuDeviceGetCount(int *device_count) {
    *device_count = count();
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return ordinal >= count();
}

int cuDeviceGetPCIBusId(char *text, int size, int device) {
    return snprintf(text, (size_t)size, "0000:%02X:00.0", bus_of((uint64_t)device)) < 0;
}

int cuDeviceGetName(char *text, int size, int device) {
    return snprintf(text, (size_t)size, "Stand-in %d", device) < 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int) {
    // CUdevice_attribute, in cuda.h. For the others, which are sizes, any positive value will do.
    enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };
    int capability = get_setting("MOCK_CUDA_COMPUTE_CAPABILITY", 90);
    *value = attribute == COMPUTE_CAPABILITY_MAJOR   ? capability / 10
             : attribute == COMPUTE_CAPABILITY_MINOR ? capability % 10
                                                     : 32;
    return 0;
}

int hsa_init(void) {
    return 0;
}

int hsa_shut_down(void) {
    return 0;
}

typedef struct {
    uint64_t handle;
} HsaAgent;

// Agent 0 is the processor.
int hsa_iterate_agents(int (*visit)(HsaAgent, void *), void *data) {
    for (int agent = 0; agent <= count(); agent++)
        visit((HsaAgent){(uint64_t)agent}, data);
    return 0;
}

int hsa_agent_get_info(HsaAgent agent, int attribute, void *value) {
    if (attribute == 0 || attribute == 0xA009)
        snprintf(value, 64, attribute ? "Stand-in" : "gfx90a");
    else if (attribute == 0xA006)
        *(uint32_t *)value = bus_of(agent.handle - 1) << 8;
    else
        *(uint32_t *)value = attribute == 17 && agent.handle > 0;
    return 0;
}
