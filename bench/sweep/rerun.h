// Runs a stored run again, from what its run.json says of how it was started.
#pragma once

#include "bench/machine/machine.h"
#include "verify/search/search.h"

typedef struct {
    const Machine *machine;
    const json_t *run;
} StoredRun;

// Whether its executable, case and checkpoint are still there. If not, `cause` says what is gone.
bool stored_run_is_whole(const StoredRun *stored, Error *cause);

// The context is a StoredRun that is whole.
Rerun stored_run_again;
