// Results on standard output.
#pragma once

#include "reports/analysis/analysis.h"
#include "verify/bitwise.h"

// A table for each problem, then the verdict on them all.
// Without a tally, it gives no verdict.
void terminal_print_study(const Analysis *analysis, const Tally *tally);

// A few lines on one completed run, from its run.json.
void terminal_print_run(json_t *run);
