// What this variant was compiled for.
#pragma once

#include <string.h>

#ifdef LOCKSTEP_OFFLOAD
#define DEVICE_ARCHITECTURE LOCKSTEP_OFFLOAD
#else
#define DEVICE_ARCHITECTURE ""
#endif

// Neither the host nor the emulated device.
static inline bool device_is_gpu(void) {
    return DEVICE_ARCHITECTURE[0] && strcmp(DEVICE_ARCHITECTURE, "emulated") != 0;
}
