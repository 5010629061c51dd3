// Allocation that cannot return null. Running out of memory is the one error that does not travel
// up to `main`: the process says so and exits with STATUS_RUN_FAILED, and MPI ends the other ranks.
#pragma once

#include <stddef.h>

// Zeroed. Release with free().
[[gnu::returns_nonnull, gnu::malloc]] void *allocate(size_t count, size_t size);
// Not zeroed, for a buffer that is filled at once.
[[gnu::returns_nonnull, gnu::malloc]] void *allocate_unset(size_t count, size_t size);
#define NEW(type, count) ((type *)allocate((size_t)(count), sizeof(type)))

// Grows `array` geometrically until it holds `needed` items; new items are not initialised.
[[gnu::returns_nonnull]] void *reserve(void *array, size_t *capacity, size_t needed, size_t size);
#define RESERVE(array, capacity, needed)                                                           \
    ((array) = reserve((array), &(capacity), (size_t)(needed), sizeof *(array)))

// A formatted string. Release with free().
[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] char *format_text(const char *format, ...);

// Zeroed, untouched pages straight from the kernel, huge where it allows: each lands in the NUMA
// domain of the thread that first writes it, and goes back to the system on release.
[[gnu::returns_nonnull]] void *pages_allocate(size_t bytes);
void pages_release(void *pages, size_t bytes);

[[noreturn]] void out_of_memory(size_t bytes);
