// All that timer_enter feeds beside the timer itself: counters, markers and the timeline.
#pragma once

#include "solver/case/case.h"
#include "solver/instruments/counters.h"
#include "solver/instruments/markers.h"
#include "solver/instruments/timeline.h"

typedef struct {
    Counters *counters; // null unless asked for
    Timeline *timeline; // likewise
    Marker markers[MARKER_KINDS];
} Instruments;

// Collective. `instruments` must stay where it is, and `timer` be in REGION_UNTIMED.
void instruments_attach(Instruments *instruments, MPI_Comm comm, const InstrumentSettings *settings,
                        Timer *timer);
// Forgets what the timer and the counters hold for the kernels, as after a warm-up.
void instruments_reset(Instruments *instruments, Timer *timer);
// Collective. What they cost on the rank where they cost most, and where this rank's markers go.
json_t *instruments_json(const Instruments *instruments, MPI_Comm comm, const Timer *timer,
                         double steps);
// Ends the open range.
void instruments_detach(Instruments *instruments, Timer *timer);
