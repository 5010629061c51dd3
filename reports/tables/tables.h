// The tables of a study's report. One with nothing to say has no cells.
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/page/table.h"

// What the headings of the timing table mean.
extern const char TIMING_LEGEND[];

// Every row of the group, with the shares of `kernels`, which may be an empty list.
Table timing_table(const Group *group, const Words *kernels);

// The size of each of the first `most` problems.
Table problem_table(const Results *results, size_t most);

// A row for each problem, if there are many.
Table cell_cost_table(const Analysis *analysis);

// These show the first DETAIL_ROWS rows of a group; the CSV files have them all.
enum { DETAIL_ROWS = 100 };
Table gain_table(const Results *results, const Group *group);
Table loss_table(const Results *results, const Group *group);
Table share_table(const Results *results, const Group *group);
Table roofline_table(const Results *results, const Group *group);
Table counter_table(const Results *results, const Group *group);
Table memory_table(const Results *results, const Group *group);
Table setup_table(const Results *results, const Group *group);
Table placement_table(const Results *results, const Group *group);
Table rank_table(const Results *results, const Group *group);
