// The difference between this run and another, as a field for ParaView.
#pragma once

#include "solver/simulation/simulation.h"

// Collective. Both folders hold LAST_STATE_DUMP and, with `with_kernel`, KERNEL_DUMP.
bool difference_write(const Simulation *simulation, const char *other_folder, const char *folder,
                      bool with_kernel, Error *error);
