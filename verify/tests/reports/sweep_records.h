// Made-up records of a sweep over 1, 2, 4... nodes, whose every derived figure is known.
//
// On n nodes the mean rank works for w = (1 + 0.02 p log2 n) / n of the variant's seconds in
// problem p. The busiest works 1% longer for each doubling, and the step is another 0.5% of w
// longer for each further node. Three launches take 1, 1.03 and 0.98 times that. In a weak series,
// cells and times are n times as large.
#pragma once

typedef struct {
    int problems, variants, sizes,
        repeats; // variants: aos-cpu, flat-scalar, flat-cpu, flat-gpu, other
    int ranks_per_node;
    bool weak;
} SweepShape;

void write_sweep(const char *folder, SweepShape shape);
