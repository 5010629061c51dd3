// Records and baselines may come from anyone, so a solver that they name is started only if the
// user has chosen it in some other way.
#pragma once

#include <jansson.h>

#include "solver/base/error.h"
#include "verify/system/words.h"

#define TRUST_OPTION "--trust-solvers"

typedef struct {
    Words solver_paths; // that the user's study selects, besides this installation's own
    bool trusts_all;    // TRUST_OPTION
} SolverTrust;

// Succeeds if the solver that `run` names is, or has the content of, a trusted one, and then writes
// the trusted path into `run`. Otherwise fails with STATUS_NOT_RUN.
bool authorize_stored_solver(const SolverTrust *trust, json_t *run, Error *cause);
