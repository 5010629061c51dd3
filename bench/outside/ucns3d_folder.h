// Writes the folder on which UCNS3D solves the same problem as the solver.
#pragma once

#include "solver/case/case.h"

// UCNS3D adds a line to this file as each step begins. Version 4 writes the step's index, the
// pattern's first group, and in 2D only on every tenth step; version 3 writes the second form.
#define UCNS3D_PROGRESS_FILE "history.txt"
#define UCNS3D_STEP_LINE "it= *([0-9]+) +dt(_cfl)?=|TIME STEP SIZE"

// Fails with STATUS_NOT_RUN if UCNS3D cannot solve it, or cannot be timed on it.
bool ucns3d_can_run(const Case *settings, int ranks, Error *error);

// Writes UCNS3D.DAT and grid.msh. The folder must exist.
bool ucns3d_write_folder(const Case *settings, const char *folder, Error *error);
