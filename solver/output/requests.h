// What signals and the wall clock ask of a run.
#pragma once

#include <mpi.h>

#include "solver/case/case.h"

// From now on SIGUSR1 asks for a checkpoint, and SIGINT, SIGHUP, SIGTERM or SIGUSR2 for a
// checkpoint and a stop. So does SIGUSR1 while the folder holds STOP_FILE.
void requests_catch_signals(void);

typedef struct {
    const char *folder;
    double started, last_checkpoint; // wall seconds
    int served;                      // signals that asked for a checkpoint and got one
} Listener;

typedef struct {
    bool checkpoint, stop, out_of_time;
} Requests;

// Collective, since signals and clocks differ between ranks.
Requests requests_poll(Listener *listener, MPI_Comm comm, const CheckpointSettings *settings);
