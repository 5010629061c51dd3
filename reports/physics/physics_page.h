// The results of `lockstep verify physics`, from its record alone.
#pragma once

#include "verify/records.h"

#define PHYSICS_PAGE "physics.html"

// One entry of the record's `checks`.
void physics_print_check(const json_t *check);

// Prints the verdict, and every check too if `with_checks`; writes the page. Returns the exit code.
Status physics_report(const char *folder, const char *templates, bool with_checks, Error *error);
