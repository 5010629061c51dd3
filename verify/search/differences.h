// What differs in how two runs came about.
#pragma once

#include <jansson.h>

// A new list of {"name", "values": [text, text]}, from two run records. An absent value is "".
json_t *provenance_differences(const json_t *first, const json_t *second);
