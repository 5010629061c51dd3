// OpenMP's device memory routines. Only the thread that launches kernels may call them.
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "verify/tests/guard/guard.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)

enum { MAX_ALLOCATION_COUNT = 1024 };

static AddressRange arena, allocations[MAX_ALLOCATION_COUNT];
static uintptr_t next_address;
static int allocation_count, unprotect_depth;

static void protect_allocation(AddressRange allocation, int protection) {
    protect_range((AddressRange){allocation.begin, round_up_to_page(allocation.end)}, protection);
}

void device_memory_start(void) {
    arena = reserve_arena(PROT_NONE);
    next_address = arena.begin + round_up_to_page(1);
}

void device_memory_unprotect(void) {
    if (unprotect_depth++ == 0)
        for (int index = 0; index < allocation_count; index++)
            protect_allocation(allocations[index], PROT_READ | PROT_WRITE);
}

void device_memory_protect(void) {
    if (--unprotect_depth == 0)
        protect_range(arena, PROT_NONE);
}

bool device_memory_contains(const void *address) {
    return range_contains(arena, address);
}

// Returns the index of the allocation that has `bytes` at `address`, or -1.
static int find_allocation(const void *address, size_t bytes) {
    for (int index = 0; index < allocation_count; index++)
        if (range_contains(allocations[index], address) &&
            (uintptr_t)address + bytes <= allocations[index].end)
            return index;
    return -1;
}

// A GPU does not zero new memory, so this fills it with NaNs.
EXPORT void *omp_target_alloc(size_t bytes, int) {
    if (bytes == 0 || bytes >= arena.end - next_address)
        return nullptr;
    if (allocation_count == MAX_ALLOCATION_COUNT)
        report_violation("memory guard: more device allocations than MAX_ALLOCATION_COUNT\n");
    AddressRange allocation = {next_address, next_address + bytes};
    allocations[allocation_count++] = allocation;
    next_address = round_up_to_page(allocation.end + 1) + round_up_to_page(1);
    protect_allocation(allocation, PROT_READ | PROT_WRITE);
    memset((void *)allocation.begin, 0xFF, bytes);
    protect_allocation(allocation, PROT_NONE);
    return (void *)allocation.begin;
}

EXPORT void omp_target_free(void *memory, int) {
    if (!memory)
        return;
    int index = find_allocation(memory, 0);
    if (index < 0 || allocations[index].begin != (uintptr_t)memory)
        report_violation("memory guard: omp_target_free of a pointer that is not allocated\n");
    madvise(memory, allocations[index].end - allocations[index].begin, MADV_DONTNEED);
    allocations[index] = allocations[--allocation_count];
}

static void check_operand(const char *address, size_t bytes, int device) {
    bool is_valid = device == omp_get_initial_device() ? !device_memory_contains(address)
                                                       : find_allocation(address, bytes) >= 0;
    if (bytes > 0 && !is_valid)
        report_violation("memory guard: an operand of a copy is not in its device's memory\n");
}

EXPORT int omp_target_memcpy(void *destination, const void *source, size_t bytes,
                             size_t destination_offset, size_t source_offset,
                             int destination_device, int source_device) {
    check_operand((char *)destination + destination_offset, bytes, destination_device);
    check_operand((const char *)source + source_offset, bytes, source_device);
    device_memory_unprotect();
    int status = NEXT(omp_target_memcpy)(destination, source, bytes, destination_offset,
                                         source_offset, destination_device, source_device);
    device_memory_protect();
    return status;
}

// A GPU could address pinned buffers across the bus, but no kernel is meant to: they count as host
// memory. Like device memory they are not zeroed.
EXPORT void *llvm_omp_target_alloc_host(size_t bytes, int) {
    void *memory = host_memory_allocate(bytes, round_up_to_page(1));
    return memory ? memset(memory, 0xFF, bytes) : nullptr;
}

EXPORT void llvm_omp_target_free_host(void *memory, int) {
    free(memory);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
