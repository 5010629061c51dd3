// The gnuplot commands for an axis. `letter` is 'x' or 'y'.
#pragma once

#include <stdio.h>

#include "reports/page/chart.h"

void axis_write_label(FILE *stream, const Axis *axis, char letter);

// Label, scale, range and ticks, for a chart of lines that is not empty.
void axis_write(FILE *stream, const Chart *chart, char letter);
