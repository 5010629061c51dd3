// Finds the bad input that only the solver's set-up detects, before --force removes any results.
#pragma once

#include "bench/sweep/sweep.h"

// Runs each problem for zero steps, in a temporary subdirectory of the sweep's directory. Fails if
// a solver rejects its input or is interrupted.
bool preflight_check_inputs(const Sweep *sweep, Error *error);
