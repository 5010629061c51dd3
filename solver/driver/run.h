// Runs a case from set-up to records.
#pragma once

#include <mpi.h>

#include "solver/case/case.h"
#include "solver/filesystem/run_directory.h"

typedef struct {
    const char *folder;
    const char *restart;    // a checkpoint to go on from, or null
    char *const *overrides; // SECTION.KEY=VALUE, then null; only for the record
    bool all_output;        // fields, probes and checkpoints, which studies do without
    double started;         // wall seconds
    RunDirectory directory; // for claim_run_directory, once set-up has accepted all the input
} RunOptions;

// Collective. Writes history.csv and run.json into the folder.
bool run_case(MPI_Comm comm, const Case *settings, RunOptions options, Error *error);
