// Text with places, such as {ranks}, for values.
#pragma once

#include <jansson.h>

// `values` is an object of strings and integers. Other braces stay. Release with free().
char *fill_template(const char *text, const json_t *values);
