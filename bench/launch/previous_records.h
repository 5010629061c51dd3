// With --force, the solver removes earlier results only once it has accepted its input. The log and
// the launch record are written before that, so the earlier ones wait under another name.
#pragma once

#include "solver/base/error.h"

// Renames those records in `directory`, or removes them if it holds no results that they describe.
bool archive_launch_records(const char *directory, Error *error);

// Renames them back, unless the solver has removed them.
void restore_launch_records(const char *directory);
