// What the drivers say of the GPUs that this process is shown. They are found at run time.
#pragma once

#include <stdint.h>

#include "solver/system/pci.h"

enum { MOST_GPUS = 64 };

typedef struct {
    PciAddress pci;
    char model[96];        // empty if unknown
    char architecture[64]; // "sm_90", "gfx90a"
    uint64_t free_bytes;   // when it was listed; only HSA says
} GpuIdentity;

typedef struct {
    GpuIdentity gpus[MOST_GPUS]; // in the driver's order, which is OpenMP's
    int count;                   // 0 if there is no driver
} GpuList;

// From the CUDA driver if `architecture` starts with "sm_", and from HSA if with "gfx".
GpuList gpus_list(const char *architecture);

// This process's GPU: like OpenMP's default device, it is chosen once. Empty until then.
GpuIdentity *gpu_in_use(void);

// The memory that is free on it, or 0 if no driver says. Ask from the thread that has launched a
// kernel: CUDA answers for that thread's context.
uint64_t gpu_free_bytes(void);

// Makes this thread poll for the end of a kernel or copy. LLVM's OpenMP asks CUDA to sleep until an
// interrupt, which adds tens of microseconds to each. Call it from the thread that has launched a
// kernel. It does nothing for other GPUs: LLVM polls those already.
void gpu_select_polling_wait(void);
