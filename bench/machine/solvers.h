// Chooses the executable for a variant, and for a GPU variant the device.
#pragma once

#include "bench/machine/machine.h"
#include "verify/system/words.h"

// Stands where a variant's name would.
#define COUPLED_SOLVER "coupled"

typedef struct {
    char *path;         // release with free(); null if there is none
    const char *device; // "cpu", "gpu" or "emulated"; "" if there is none
} Solver;

// Executables that have been asked for their device already. Start it zeroed.
typedef struct {
    Words present, absent;
} Probes;

// Fails with STATUS_NOT_RUN. A setup that demands a GPU fails without one, whatever its variant.
// A machine that lists GPUs demands them of GPU variants.
bool solver_find(const Machine *machine, const Setup *setup, bool coupled, Probes *probes,
                 Solver *solver, Error *error);

void probes_free(Probes *probes);
