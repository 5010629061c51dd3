// The figures of a study's report. One with nothing to show is empty.
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/page/chart.h"

// More would not be legible. The tables have the rest.
enum { MOST_BARS = 40, MOST_CURVES = 12 };

Chart time_chart(const Results *results, const Group *group);
Chart speed_up_chart(const Results *results, const Group *group);
Chart gain_chart(const Results *results, const Group *group);
Chart efficiency_chart(const Results *results, const Group *group);
Chart memory_chart(const Results *results, const Group *group);
Chart setup_chart(const Results *results, const Group *group);
Chart share_chart(const Results *results, const Group *group);
Chart loss_chart(const Results *results, const Group *group);
Chart cpu_roofline_chart(const Results *results, const Group *group);
Chart gpu_roofline_chart(const Results *results, const Group *group);

// One variant's efficiency on every problem that it was scaled on.
Chart overview_chart(const Analysis *analysis, const char *variant);

// Every run of the coupled solver, with the sizes of the caches marked.
Chart cache_chart(const Analysis *analysis);

// The same in every figure, for a variant that appears once.
int variant_colour(const Row *row);
