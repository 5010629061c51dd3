// Device memory is allocated and copied explicitly, so nothing crosses unless the code says so.
#include <link.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "solver/base/memory.h"
#include "solver/execution/device.h"
#include "solver/execution/execution.h"
#include "solver/system/assignment.h"
#include "solver/system/gpu.h"

// LLVM's extensions for page-locked memory. They are null with a vendor's own run-time library.
[[gnu::weak]] void *llvm_omp_target_alloc_host(size_t bytes, int device);
[[gnu::weak]] void llvm_omp_target_free_host(void *memory, int device);

// Like OpenMP's default device, these belong to the process. Only its first thread changes them.
static DeviceTraffic traffic;
static size_t held_bytes, peak_bytes;

DeviceTraffic device_traffic(void) {
    return traffic;
}

size_t device_peak_bytes(void) {
    return peak_bytes;
}

int device_begin_launch(int gpu_thread_count) {
    traffic.launches++;
    return device_is_gpu() ? gpu_thread_count : omp_get_max_threads();
}

// LLVM loads the emulated device's code from a file of some megabytes, which it never removes.
static int remove_device_image(struct dl_phdr_info *object, size_t, void *) {
    static const char PREFIX[] = "/tmp/tmpfile_";
    if (strncmp(object->dlpi_name, PREFIX, strlen(PREFIX)) == 0)
        unlink(object->dlpi_name);
    return 0;
}

bool device_open(int rank_on_node, Error *error) {
    int on_host = 1;
    if (!assignment_pin_threads(rank_on_node, error))
        return false;
    if (omp_get_num_devices() > 0) {
        int device = 0;
        if (!assignment_choose_gpu(LOCKSTEP_OFFLOAD, omp_get_num_devices(), rank_on_node, &device,
                                   error))
            return false;
        omp_set_default_device(device);
#pragma omp target map(from : on_host)
        on_host = omp_is_initial_device();
        gpu_select_polling_wait();
        dl_iterate_phdr(remove_device_image, nullptr);
    }
    return !on_host ||
           fail(error, STATUS_NOT_RUN, "no %s device was found for this variant", LOCKSTEP_OFFLOAD);
}

static void copy(void *to, int to_device, const void *from, int from_device, size_t bytes) {
    if (bytes == 0)
        return;
    if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0) {
        fputs("lockstep: a copy between host and device failed\n", stderr);
        _Exit(STATUS_RUN_FAILED);
    }
    traffic.copies++;
    traffic.bytes_to_device += from_device == omp_get_initial_device() ? (int64_t)bytes : 0;
    traffic.bytes_from_device += to_device == omp_get_initial_device() ? (int64_t)bytes : 0;
}

void device_copy(void *to, const void *from, size_t bytes) {
    copy(to, omp_get_default_device(), from, omp_get_default_device(), bytes);
}

static void *duplicate(const void *host, size_t bytes) {
    void *memory = omp_target_alloc(bytes ? bytes : 1, omp_get_default_device());
    if (!memory)
        out_of_memory(bytes);
    held_bytes += bytes;
    peak_bytes = held_bytes > peak_bytes ? held_bytes : peak_bytes;
    copy(memory, omp_get_default_device(), host, omp_get_initial_device(), bytes);
    return memory;
}

void *device_adopt(void *pages, size_t bytes) {
    void *memory = duplicate(pages, bytes);
    pages_release(pages, bytes);
    return memory;
}

void device_release(void *memory, size_t bytes) {
    held_bytes -= bytes;
    omp_target_free(memory, omp_get_default_device());
}

Mirror mirror_create(size_t bytes) {
    void *host = pages_allocate(bytes);
    return (Mirror){.host = host, .device = duplicate(host, bytes), .bytes = bytes};
}

Mirror mirror_create_pinned(size_t bytes) {
    if (!llvm_omp_target_alloc_host || bytes == 0)
        return mirror_create(bytes);
    void *host = llvm_omp_target_alloc_host(bytes, omp_get_default_device());
    if (!host)
        out_of_memory(bytes);
    return (Mirror){host, duplicate(memset(host, 0, bytes), bytes), bytes, true};
}

void mirror_update_device(const Mirror *mirror) {
    copy(mirror->device, omp_get_default_device(), mirror->host, omp_get_initial_device(),
         mirror->bytes);
}

void mirror_update_host(const Mirror *mirror) {
    copy(mirror->host, omp_get_initial_device(), mirror->device, omp_get_default_device(),
         mirror->bytes);
}

void mirror_free(Mirror *mirror) {
    if (mirror->is_pinned)
        llvm_omp_target_free_host(mirror->host, omp_get_default_device());
    else
        pages_release(mirror->host, mirror->bytes);
    device_release(mirror->device, mirror->bytes);
    *mirror = (Mirror){};
}
