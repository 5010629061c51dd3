// The folder that a command writes its results to.
#pragma once

#include "solver/base/error.h"

#define RUNS_FOLDER "runs"
#define LAUNCHES_FOLDER "launches"
#define UNFINISHED_FILE "unfinished" // marks a study that the same command resumes

// `requested`, or a new name under runs/ that starts with `name`. Release with free().
char *out_folder_name(const char *requested, const char *name);

// Makes the folder and keeps other commands out of it until this process ends.
bool folder_lock(const char *folder, Error *error);

// The same, but a baseline is refused: results would spoil it.
bool out_folder_lock(const char *folder, Error *error);
