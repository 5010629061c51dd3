// Settles what a case leaves to `auto`, and what its choices mean for storage.
#pragma once

#include "solver/case/case.h"
#include "solver/layout/sizes.h"

// Refuses combinations that make no sense, at the line of `overrides` or `file` that gives them.
bool case_settle_scheme(const IniFile *file, const IniFile *overrides, Case *settings,
                        Error *error);

Sizes case_sizes(const Case *settings, int dimension);
