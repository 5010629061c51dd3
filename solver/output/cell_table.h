// cells.csv: the centroid, volume and mean state of every cell, in the order of their ids.
#pragma once

#include "solver/simulation/simulation.h"

// Collective.
bool cell_table_write(Simulation *simulation, const char *folder, Error *error);
