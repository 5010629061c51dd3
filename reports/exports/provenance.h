// What a study's runs were built with and ran on.
#pragma once

#include "verify/results.h"

// Maps each fact, such as "compiler", to the list of values that any run gave it.
json_t *provenance_gather(const Results *results);
