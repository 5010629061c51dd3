// The options that say how timings are judged.
#pragma once

#include "bench/commands/command.h"
#include "bench/compare/judge.h"

bool criteria_read(const Options *options, Criteria *criteria, Error *error);
