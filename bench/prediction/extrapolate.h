// From real partitions of a smaller mesh to those of one that is too large to partition here.
#pragma once

#include "solver/prediction/workload.h"

// The fewest parts that stand for a partition into `ranks`: enough for parts, and for nodes, to
// have neighbours on all sides.
int sample_fewest_parts(int ranks, int ranks_per_node);

// Into how many parts to cut a mesh of `sample_cells`, for them to be like the parts of a mesh of
// `cells`. They have as many cells each unless that would leave too few of them.
int sample_part_count(double sample_cells, double cells, int ranks, int ranks_per_node);

// Makes each part `factor` times as large: its work grows with its volume, and its rim and its
// messages with its surface.
void workload_scale(Workload *workload, double factor);
