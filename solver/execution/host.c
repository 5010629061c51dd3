// Kernels that run on the host use its memory as it is.
#include <string.h>

#include "solver/base/memory.h"
#include "solver/execution/execution.h"
#include "solver/system/assignment.h"

bool device_open(int rank_on_node, Error *error) {
    return assignment_pin_threads(rank_on_node, error);
}

void *device_adopt(void *pages, size_t) {
    return pages;
}

void device_release(void *memory, size_t bytes) {
    pages_release(memory, bytes);
}

void device_copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

size_t device_peak_bytes(void) {
    return 0;
}

DeviceTraffic device_traffic(void) {
    return (DeviceTraffic){};
}

Mirror mirror_create(size_t bytes) {
    void *memory = pages_allocate(bytes);
    return (Mirror){.host = memory, .device = memory, .bytes = bytes};
}

Mirror mirror_create_pinned(size_t bytes) {
    return mirror_create(bytes);
}

void mirror_update_device(const Mirror *) {}

void mirror_update_host(const Mirror *) {}

void mirror_free(Mirror *mirror) {
    pages_release(mirror->host, mirror->bytes);
    *mirror = (Mirror){};
}
