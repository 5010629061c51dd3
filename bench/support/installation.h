// Where this copy of Lockstep keeps its solvers and shipped files: beside its own bin/ folder.
#pragma once

#include "solver/case/ini_file.h"

#define SOLVER_FOLDER "libexec/lockstep"
#define SHARED_FOLDER "share/lockstep"

// The folder that holds bin/, libexec/ and share/. Release with free().
char *installation_root(void);

// The folder of the reports' templates. Release with free().
char *installation_templates(void);

// A program of this copy's SOLVER_FOLDER. Release with free().
char *installation_tool(const char *name);

// The file that `entry` names or, failing that, the shipped profile of that name. `kind` is
// "cases", "studies" or "machines"; a case may be a folder with UCNS3D.DAT. Release with free();
// null on error.
char *profile_find(const char *kind, const IniEntry *entry, Error *error);

// The same for a command-line argument.
char *profile_find_argument(const char *kind, const char *argument, Error *error);

// The file's name without its folder and extension. Release with free().
char *profile_name(const char *path);
