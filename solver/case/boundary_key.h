// The value of a key under [boundaries]: a type, then options such as "temperature 1.2".
#pragma once

#include "solver/case/keys.h"

extern const KeyType KEY_BOUNDARY; // BoundaryCondition
