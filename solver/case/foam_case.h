// An OpenFOAM case for steady incompressible flow; openfoam/ has the readers.
#pragma once

#include "solver/case/case.h"
#include "solver/case/steady.h"

bool foam_is_case(const char *path);

// Appends what has a key in a case file, so that --set can change it. Invalid input is omitted
// here, and is reported by foam_read_problem.
bool foam_translate(const char *folder, IniFile *entries, Error *error);

// Then the rest, into settings->foam. Fails with the list of all input that is refused.
bool foam_read_problem(Case *settings, Error *error);
