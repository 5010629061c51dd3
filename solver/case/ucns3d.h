// A folder of UCNS3D's as a case. Nothing is ever written into it.
#pragma once

#include <stdio.h>

#include "solver/case/case.h"

// Whether `path` is a UCNS3D.DAT, or a folder that holds one.
bool ucns3d_is_case(const char *path);

// Appends the entries of the equivalent case file, each with the line that it comes from, but for
// the keys in `overrides`. Sets what no key expresses in `settings`: the initial flow, and the
// rules and requirements for the mesh. Fails with all refused values and files at once.
bool ucns3d_translate(const char *path, const IniFile *overrides, IniFile *entries, Case *settings,
                      Error *error);

// Says where the run will differ from UCNS3D's. Prints nothing for any other kind of case.
void ucns3d_print_notes(const char *path, const IniFile *overrides, FILE *stream);
