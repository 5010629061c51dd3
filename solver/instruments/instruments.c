#include "solver/instruments/instruments.h"

#include <math.h>

#include "solver/base/collective.h"

static void observe_change(void *context, Region left, Region entered, double now) {
    Instruments *instruments = context;
    if (instruments->counters)
        counters_charge(instruments->counters, left);
    if (instruments->timeline)
        timeline_enter(instruments->timeline, entered, now);
    for (MarkerKind kind = 0; kind < MARKER_KINDS; kind++) {
        const Marker *marker = &instruments->markers[kind];
        if (marker->push && left != REGION_UNTIMED)
            marker->pop();
        if (marker->push && entered != REGION_UNTIMED)
            marker->push(region_name(entered));
    }
}

void instruments_attach(Instruments *instruments, MPI_Comm comm, const InstrumentSettings *settings,
                        Timer *timer) {
    Marker off = {.detail = "instruments.markers is no"};
    bool marks = settings->markers != MARKERS_NO;
    Marker *markers = instruments->markers;
    markers[MARKER_ROCTX] = marks ? roctx_find(settings->markers == MARKERS_YES) : off;
    markers[MARKER_NVTX] = marks ? nvtx_find() : off;
    instruments->counters = counters_create(comm, settings->counters);
    instruments->timeline =
        settings->timeline ? timeline_create(comm, timeline_capacity(comm_size(comm))) : nullptr;
    if (instruments->counters || instruments->timeline || markers[MARKER_ROCTX].push ||
        markers[MARKER_NVTX].push) {
        timer->observer = observe_change;
        timer->context = instruments;
    }
}

void instruments_reset(Instruments *instruments, Timer *timer) {
    timer_reset_kernels(timer);
    if (instruments->counters)
        counters_reset(instruments->counters);
}

static void observe_nothing(void *, Region, Region, double) {}

// The part of a call that the timer cannot time: its own clock readings. The best of a few batches,
// since one interruption would outweigh a whole batch.
static double seconds_of_timing(bool observed) {
    enum { BATCHES = 5, CALLS = 200 };
    Timer timer = timer_start();
    timer.observer = observed ? observe_nothing : nullptr;
    double best = HUGE_VAL;
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = wall_seconds();
        for (int call = 0; call < CALLS; call++)
            timer_enter(&timer, call % 2 ? REGION_FLUX : REGION_UPDATE);
        best = fmin(best, (wall_seconds() - start) / (double)CALLS);
    }
    return best;
}

static json_t *marker_json(const Marker *marker) {
    return json_pack("{ss?}", marker->push ? "library" : "unavailable", marker->detail);
}

json_t *instruments_json(const Instruments *instruments, MPI_Comm comm, const Timer *timer,
                         double steps) {
    double calls = (double)timer->tally.calls;
    double seconds = calls * seconds_of_timing(timer->observer) + timer->tally.observer_seconds;
    struct {
        double seconds;
        int rank;
    } dearest = {seconds, comm_rank(comm)};
    MPI_Allreduce(MPI_IN_PLACE, &dearest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, comm);
    MPI_Bcast(&calls, 1, MPI_DOUBLE, dearest.rank, comm);
    return json_pack("{sf sf so* so*}", "calls_per_step", calls / steps, "seconds_per_call",
                     dearest.seconds / calls, "roctx",
                     marker_json(&instruments->markers[MARKER_ROCTX]), "nvtx",
                     marker_json(&instruments->markers[MARKER_NVTX]));
}

void instruments_detach(Instruments *instruments, Timer *timer) {
    timer_enter(timer, REGION_UNTIMED);
    timer->observer = nullptr;
    counters_free(instruments->counters);
    timeline_free(instruments->timeline);
    *instruments = (Instruments){};
}
