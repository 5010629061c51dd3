// Where loops run and how they are cut into work items: on the host's threads, or with
// LOCKSTEP_OFFLOAD on a device. The choices here change the speed and never a bit.
#pragma once

#include <stddef.h>

#include "solver/base/error.h"
#include "solver/base/simd.h"
#include "solver/execution/tuning.h"
#include "solver/scheme/terms.h"

// What this process has asked of its device so far. It stays zero on the host.
typedef struct {
    int64_t launches, copies, bytes_to_device, bytes_from_device;
} DeviceTraffic;

DeviceTraffic device_traffic(void);

// Threads in a team on a GPU, unless a loop chooses otherwise. Small teams start and end at
// different times, so that some compute while others wait for memory.
enum { TEAM_THREADS = 128 };

#ifdef LOCKSTEP_OFFLOAD

enum {
    ON_DEVICE = true,
#ifdef LOCKSTEP_AOS
    BLOCK = 1,
#else
    BLOCK = 32, // cells or faces whose data are interleaved
#endif
    TERMS_PER_PASS = 34, // coefficients whose sums the reconstruction holds in registers
};

#define EXPANDED_PRAGMA(text) PRAGMA(text)

// Counts a launch, and returns the size of its teams: `gpu_thread_count` on a GPU, and the rank's
// thread count on the emulated device.
int device_begin_launch(int gpu_thread_count);

// Launches the loop that follows. The last arguments are the pointers that it uses; all point to
// device memory. `max_threads` is not the size of a team: it is the number of threads that must fit
// a multiprocessor together, and so caps the registers of each (65536 / max_threads on an H100).
#define IN_PARALLEL_WITHIN(max_threads, ...)                                                       \
    int team_size = device_begin_launch(TEAM_THREADS);                                             \
    EXPANDED_PRAGMA(omp target teams distribute parallel for thread_limit(max_threads)             \
                        num_threads(team_size) is_device_ptr(__VA_ARGS__))
#define IN_PARALLEL(...) IN_PARALLEL_WITHIN(384, __VA_ARGS__)
// For loops that mostly move data: fewer registers, so that more loads are in flight.
#define IN_PARALLEL_LIGHT(...) IN_PARALLEL_WITHIN(768, __VA_ARGS__)

// The `Store` and the layout hold addresses, which a compiler cannot know to be in a GPU's global
// memory. Reading one through this tells it so.
#if defined(__NVPTX__) || defined(__AMDGCN__)
#define GLOBAL_POINTER(lvalue)                                                                     \
    ((typeof(lvalue))*(__attribute__((address_space(1))) void *const *)&(lvalue))
#else
#define GLOBAL_POINTER(lvalue) (lvalue)
#endif

// Into the second-level cache. gfx90a has no such instruction.
INLINE void prefetch([[maybe_unused]] const void *address) {
#ifdef __NVPTX__
    __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

#else

enum {
    ON_DEVICE = false,
    BLOCK = LANES,
#if defined(__AVX512F__) || defined(__aarch64__)
    TERMS_PER_PASS = 5, // 32 registers
#else
    TERMS_PER_PASS = 2,
#endif
};

#define IN_PARALLEL(...) PRAGMA(omp parallel for schedule(guided, 16))
#define IN_PARALLEL_LIGHT(...) IN_PARALLEL(__VA_ARGS__)
#define GLOBAL_POINTER(lvalue) (lvalue)

// Into the second-level cache.
INLINE void prefetch(const void *address) {
    __builtin_prefetch(address, 0, 2);
}

#endif

// 16 aligned bytes, which one instruction loads.
typedef uint64_t Packet __attribute__((vector_size(16), may_alias));

// For data that a kernel reads once.
INLINE Packet load_packet(const void *address) {
#if defined(__NVPTX__) && GPU_EVICT_FIRST
    uint64_t low;
    uint64_t high;
    __asm__ volatile("ld.global.L1::evict_first.v2.b64 {%0, %1}, [%2];"
                     : "=l"(low), "=l"(high)
                     : "l"(address));
    return (Packet){low, high};
#else
    return *(const Packet *)address;
#endif
}

// Pins this rank's threads and picks its device, as solver/system/assignment.h says. Fails if there
// is no device: a GPU variant never falls back to the host.
bool device_open(int rank_on_node, Error *error);

// Moves memory from pages_allocate to where the kernels run, and returns its address there.
void *device_adopt(void *pages, size_t bytes);
void device_release(void *memory, size_t bytes);
// From device memory to device memory.
void device_copy(void *to, const void *from, size_t bytes);
// The most bytes that this process has held there at once; 0 on the host.
size_t device_peak_bytes(void);

// An array that both sides use. On the host the two are one, and updates do nothing.
typedef struct {
    void *host, *device;
    size_t bytes;
    bool is_pinned;
} Mirror;

Mirror mirror_create(size_t bytes); // zeroed on both sides
// For arrays that are copied in every step: the host side is page-locked, so the device reaches it
// without the driver's intermediate buffer.
Mirror mirror_create_pinned(size_t bytes);
void mirror_update_device(const Mirror *mirror);
void mirror_update_host(const Mirror *mirror);
void mirror_free(Mirror *mirror);
