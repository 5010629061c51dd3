// Numbers and rows in words. Release each text with free().
#pragma once

#include "reports/analysis/analysis.h"

// Three digits and a unit, such as "12.3 ms"; "-" if it is not finite.
char *format_seconds(double seconds);

// Such as "2,097,152"; "-" if it is not finite.
char *format_count(double count);

// Such as "flat-gpu (emulated)", "flat-cpu in build/gcc" or "ucns3d (outside)".
char *name_variant(const PointResult *point);

// The variant, and its ranks and threads if another curve has the same variant.
char *name_curve(const Group *group, const Row *row);

// Short, for a bar: such as "flat-cpu, 4 nodes" or "flat-cpu 2x1*".
char *name_row(const Group *group, const Row *row);

// Such as "16 nodes" or "1 core".
char *name_size(const Group *group, const Row *row);
