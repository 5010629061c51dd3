// What the entries of a record hold, in words.
#pragma once

#include <jansson.h>

#include "solver/layout/sizes.h"

// A new list of record_width names, such as "momentum_y" or "density, coefficient of x^2 z".
json_t *entry_names(CellRecord record, Sizes sizes);
