// Wall time by region. A rank is always in exactly one region, so the parts add up to the whole.
#pragma once

#include <stdint.h>

typedef enum {
    REGION_UNTIMED, // diagnostics and output
    REGION_MESH,
    REGION_PARTITION,
    REGION_OPERATORS,
    REGION_STORAGE,
    REGION_INITIAL_STATE,
    REGION_RECONSTRUCTION,
    REGION_FLUX,
    REGION_UPDATE,
    REGION_BOUNDARY,
    REGION_HALO_PACK,
    REGION_HALO_WAIT,
    REGION_ASSEMBLY,
    REGION_PRECONDITIONER,
    REGION_KRYLOV,
    REGION_TURBULENCE,
    REGION_COUNT,
    FIRST_SETUP_REGION = REGION_MESH,
    FIRST_KERNEL_REGION = REGION_RECONSTRUCTION,
} Region;

// The kernels that each solver times, as sets of bits.
enum {
    COMMON_KERNELS = 1 << REGION_FLUX | 1 << REGION_UPDATE | 1 << REGION_HALO_WAIT,
    EXPLICIT_KERNELS =
        COMMON_KERNELS | 1 << REGION_RECONSTRUCTION | 1 << REGION_BOUNDARY | 1 << REGION_HALO_PACK,
    COUPLED_KERNELS = COMMON_KERNELS | 1 << REGION_ASSEMBLY | 1 << REGION_PRECONDITIONER |
                      1 << REGION_KRYLOV | 1 << REGION_TURBULENCE,
};

// What goes with the kernels' times, and is reset with them.
typedef struct {
    int64_t calls; // that changed the region
    double observer_seconds;
    int64_t sent_bytes, sent_messages; // of halos
} Tally;

typedef struct {
    Region current;
    double entered; // when, in seconds
    double seconds[REGION_COUNT];
    Tally tally;
    bool paused; // so that kernels that run only for output stay in the current region
    // Told of each change of region, unless it is null.
    void (*observer)(void *context, Region left, Region entered, double now);
    void *context;
} Timer;

double wall_seconds(void);
Timer timer_start(void);
// Leaves the current region for another. Call it outside parallel regions.
void timer_enter(Timer *timer, Region region);
void timer_note_sent(Timer *timer, int64_t bytes, int messages);
void timer_reset_kernels(Timer *timer);
const char *region_name(Region region);
