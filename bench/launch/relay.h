// Carries requests for a checkpoint to the ranks. SIGUSR1 is the one signal that every launcher
// passes on and survives, so a file in the run's folder tells a request to stop from the others.
#pragma once

#include "solver/base/error.h"

// Splits this process in two. The new one gets true and goes on, in a process group of its own that
// keeps a group-wide SIGTERM from the launcher. The old one relays signals to it, and gets false
// once it has ended, with its exit code in `status`.
bool relay_start(const char *folder, Status *status, Error *error);
