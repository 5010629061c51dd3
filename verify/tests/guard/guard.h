// The memory guard: a library that tests preload to give the emulated device an address space of
// its own. A kernel that touches host memory faults, and so does host code that touches device
// memory. It is inactive in a process without libomptarget, so launchers may inherit LD_PRELOAD.
#pragma once

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT [[gnu::visibility("default")]]

// The definition of `function` that this library's own definition hides.
#define NEXT(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

typedef struct {
    uintptr_t begin, end;
} AddressRange;

static inline bool range_contains(AddressRange range, const void *address) {
    return (uintptr_t)address >= range.begin && (uintptr_t)address < range.end;
}

// Zeroed pages that are allocated in order and never reused. The unallocated ones are inaccessible
// or untouched, so they take no memory.
AddressRange reserve_arena(int protection);
size_t round_up_to_page(size_t bytes);
void protect_range(AddressRange range, int protection);

// Prints `message` and ends the process with GUARD_EXIT_CODE. Safe in a signal handler.
[[noreturn]] void report_violation(const char *message);

// Host memory is what the executable allocates or maps, its static data, and the stack frames of
// the code that launches a kernel. Memory that libraries allocate for themselves stays accessible.
void host_memory_start(const void *stack_end);
void *host_memory_allocate(size_t bytes, size_t alignment);
// `stack_begin` is a page boundary that no frame of the running kernel reaches.
void host_memory_protect(uintptr_t stack_begin);
void host_memory_unprotect(void);
bool host_memory_contains(const void *address);

// Each allocation of device memory is followed by an inaccessible page, and stays inaccessible once
// it is freed. Calls of unprotect and protect nest.
void device_memory_start(void);
void device_memory_unprotect(void);
void device_memory_protect(void);
bool device_memory_contains(const void *address);
