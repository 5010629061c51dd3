// Where bits or speed changed.
#pragma once

#include "verify/records.h"

// Gives each night of the list, which runs from the oldest, its `marks`: objects with `kind`
// ("bits", "slower" or "faster"), `what`, `where` and, for speed, `configuration`. Where several
// commits could be the cause, `bisect` is the command that finds it.
void marks_add(json_t *nights);
