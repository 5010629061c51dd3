// The negative controls of the memory guard: `stray_access KIND` makes one kind of invalid access.
// `stray_access none` runs the same kernel correctly. Without the guard, the emulated device allows
// all but those to unallocated memory.
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"

// LLVM's extensions for pinned memory, which omp.h does not declare.
void *llvm_omp_target_alloc_host(size_t bytes, int device);
void llvm_omp_target_free_host(void *memory, int device);

enum { VALUE_COUNT = 512, BYTE_COUNT = VALUE_COUNT * sizeof(double) };

static const double CONSTANTS[VALUE_COUNT] = {1};
static double variables[VALUE_COUNT];

// Teams with a nested parallel region, a team-shared array and a barrier.
static void reverse_on_device(const double *input, double *output) {
#pragma omp target teams num_teams(1) thread_limit(2) is_device_ptr(input, output)
    {
        [[clang::loader_uninitialized]] static double shared[VALUE_COUNT];
#pragma omp allocate(shared) allocator(omp_pteam_mem_alloc)
#pragma omp parallel num_threads(2)
        {
#pragma omp for
            for (int index = 0; index < VALUE_COUNT; index++)
                shared[index] = input[index];
#pragma omp for
            for (int index = 0; index < VALUE_COUNT; index++)
                output[index] = shared[VALUE_COUNT - 1 - index];
        }
    }
}

int main(int argc, char **argv) {
    const char *kind = argc == 2 ? argv[1] : "";
    int device = omp_get_default_device();
    int host = omp_get_initial_device();
    double stack[VALUE_COUNT] = {};
    double *pinned = llvm_omp_target_alloc_host(BYTE_COUNT, device);
    double *input = omp_target_alloc(BYTE_COUNT, device);
    double *output = omp_target_alloc(BYTE_COUNT, device);
    double *freed = omp_target_alloc(BYTE_COUNT, device);
    double *heap = NEW(double, VALUE_COUNT);
    size_t capacity = 0;
    double *resized = reserve(nullptr, &capacity, 1, sizeof(double));
    RESERVE(resized, capacity, VALUE_COUNT);
    omp_target_free(freed, device);
    for (int index = 0; index < VALUE_COUNT; index++)
        pinned[index] = index;
    omp_target_memcpy(input, pinned, BYTE_COUNT, 0, 0, device, host);

    const struct {
        const char *kind;
        const double *input;
    } kernels[] = {
        {"heap", heap},
        {"resized", resized},
        {"mapped", pages_allocate(BYTE_COUNT)},
        {"pinned", pinned},
        {"stack", stack},
        {"constant", CONSTANTS},
        {"variable", variables},
        {"freed", freed},
        {"overrun", input + (size_t)getpagesize() / sizeof(double)},
    };
    for (size_t index = 0; index < sizeof kernels / sizeof *kernels; index++)
        if (strcmp(kind, kernels[index].kind) == 0)
            reverse_on_device(kernels[index].input, output);
    if (strcmp(kind, "heap-write") == 0)
        reverse_on_device(input, heap);

    reverse_on_device(input, output);
    if (strcmp(kind, "device-read") == 0)
        variables[0] = *(volatile double *)output;
    if (strcmp(kind, "device-write") == 0)
        *(volatile double *)input = 0;
    if (strcmp(kind, "copy-direction") == 0)
        omp_target_memcpy(heap, output, BYTE_COUNT, 0, 0, device, host);

    omp_target_memcpy(pinned, output, BYTE_COUNT, 0, 0, host, device);
    bool is_reversed = pinned[0] == VALUE_COUNT - 1 && pinned[VALUE_COUNT - 1] == 0;
    llvm_omp_target_free_host(pinned, device);
    free(heap);
    free(resized);
    return is_reversed ? 0 : 1;
}
