// Scaling: rows that differ only in how much hardware they use form a curve, and each is measured
// against the smallest.
#pragma once

#include "reports/analysis/analysis.h"

void curves_find(Group *group);

// What stays the same along the row's curve, beyond variant and build; 0 for what may vary.
typedef struct {
    double ranks_per_node;
    int threads;
} CurveShape;

CurveShape curve_shape(const Group *group, const Row *row);
