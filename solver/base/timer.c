#include "solver/base/timer.h"

#include <time.h>

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Timer timer_start(void) {
    return (Timer){.current = REGION_UNTIMED, .entered = wall_seconds()};
}

void timer_enter(Timer *timer, Region region) {
    Region left = timer->current;
    if (region == left || timer->paused)
        return;
    double now = wall_seconds();
    timer->seconds[left] += now - timer->entered;
    timer->current = region;
    timer->entered = now;
    timer->tally.calls++;
    if (timer->observer) {
        timer->observer(timer->context, left, region, now);
        timer->tally.observer_seconds += wall_seconds() - now;
    }
}

void timer_note_sent(Timer *timer, int64_t bytes, int messages) {
    if (timer->paused)
        return;
    timer->tally.sent_bytes += bytes;
    timer->tally.sent_messages += messages;
}

void timer_reset_kernels(Timer *timer) {
    for (Region region = FIRST_KERNEL_REGION; region < REGION_COUNT; region++)
        timer->seconds[region] = 0;
    timer->tally = (Tally){};
}

const char *region_name(Region region) {
    static const char *const NAMES[REGION_COUNT] = {
        [REGION_UNTIMED] = "untimed",
        [REGION_MESH] = "mesh",
        [REGION_PARTITION] = "partition",
        [REGION_OPERATORS] = "operators",
        [REGION_STORAGE] = "storage",
        [REGION_INITIAL_STATE] = "initial_state",
        [REGION_RECONSTRUCTION] = "reconstruction",
        [REGION_FLUX] = "flux",
        [REGION_UPDATE] = "update",
        [REGION_BOUNDARY] = "boundary",
        [REGION_HALO_PACK] = "halo_pack",
        [REGION_HALO_WAIT] = "halo_wait",
        [REGION_ASSEMBLY] = "assembly",
        [REGION_PRECONDITIONER] = "preconditioner",
        [REGION_KRYLOV] = "krylov",
        [REGION_TURBULENCE] = "turbulence",
    };
    return NAMES[region];
}
