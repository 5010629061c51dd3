// How work is overlapped with a halo exchange.
#pragma once

static constexpr double MIN_SLICED_DEVICE_CELLS = 200000;

// The work that does not need a halo is cut into this many slices, with a call to MPI after each.
// On a device one call, between two halves, lets MPI answer the handshakes and start the transfers.
// With fewer than MIN_SLICED_DEVICE_CELLS owned cells, the added launch costs more than that gains.
static inline int get_slice_count(bool on_device, double cell_count) {
    return !on_device ? 4 : cell_count >= MIN_SLICED_DEVICE_CELLS ? 2 : 1;
}
