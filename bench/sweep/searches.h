// Searches each mismatch of a verification. Reruns are launches like any other, on the same
// machine.
#pragma once

#include "bench/sweep/sweep.h"

// Keeps the findings that the study's folder holds already. Returns false if it was told to stop.
bool searches_run(const Sweep *sweep, Error *error);
